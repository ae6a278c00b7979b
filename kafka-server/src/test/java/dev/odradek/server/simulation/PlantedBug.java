package dev.odradek.server.simulation;

/** Mistakes that the models can be made to commit, to show that the checks catch them. */
enum PlantedBug {
    NONE,
    ACKNOWLEDGE_EARLY,
    SKIP_TRUNCATION,
    TRUNCATE_TO_HIGH_WATERMARK,
    FORGET_AN_UNANSWERED_PROPOSAL,
    NEVER_REPEAT_A_PROPOSAL,
    SEND_ORDERS_BEFORE_COMMITTING,
    OBEY_A_LATE_DELETION
}
