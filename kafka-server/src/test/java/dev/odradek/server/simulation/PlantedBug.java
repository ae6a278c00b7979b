package dev.odradek.server.simulation;

/** Mistakes that the models can be made to commit, to show that the checks catch them. */
enum PlantedBug {
    NONE,
    ACKNOWLEDGE_EARLY,
    SKIP_TRUNCATION,
    TRUNCATE_TO_HIGH_WATERMARK,
    TAKE_A_LOST_REPLY_FOR_A_REFUSAL,
    NEVER_REPEAT_A_PROPOSAL,
    SEND_ORDERS_BEFORE_COMMITTING
}
