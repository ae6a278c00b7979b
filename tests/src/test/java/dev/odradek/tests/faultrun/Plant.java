package dev.odradek.tests.faultrun;

import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.history.Check;
import java.util.Locale;

/** Bugs to plant in the brokers, at least one for each check, to show that it can fail. */
enum Plant {
    ACKNOWLEDGE_EARLY(
            Check.LOST,
            Fault.EXPIRE_SESSION,
            "replication/PendingAcks",
            " && waiting.element().nextOffset() <= watermark",
            ""),
    SKIP_TRUNCATION(
            Check.REPLICAS_DIFFER,
            Fault.EXPIRE_SESSION,
            "replication/Truncation",
            "? leadersEnd : null",
            "? null : null"),
    KEEP_DUPLICATES(Check.DUPLICATED, Fault.LOSE_ANSWERS, "log/ProducerState", "return original;", "return null;"),
    /** A refused batch is overtaken by those behind it. */
    IGNORE_SEQUENCES(
            Check.REORDERED,
            Fault.PAUSE,
            "log/ProducerState",
            "if (batch.baseSequence() == expected) {",
            "if (Math.random() < 0.1) { throw new RefusedException(ErrorCode.NOT_ENOUGH_REPLICAS); } if (true) {"),
    LIST_NO_ABORTS(
            Check.ABORTED_READ, Fault.KILL_BROKER, "log/Producers", "marker != null && !marker.commit()", "false"),
    ABORT_ONE_PARTITION(
            Check.TORN,
            Fault.KILL_BROKER,
            "replication/Markers",
            "new Marker(marker.transactionResult(),",
            "new Marker(marker.transactionResult() && !id.toString().equals(\"transactional-1\") "
                    + "|| marker.transactionResult() && Math.random() < 0.9,"),
    FORGET_OFFSETS(
            Check.OFFSET_MOVED_BACK,
            Fault.KILL_BROKER,
            "group/GroupShard",
            "GroupRecords.read(key, value, headers, this);",
            ""),
    NEVER_REJOIN(Check.NO_RECOVERY, Fault.KILL_BROKER, "replication/LeaderState", "proposeJoin(follower, nowMs);", "");

    private final Check caughtBy;
    private final Fault shownBy;
    private final String className;
    private final String text;
    private final String replacement;

    Plant(Check caughtBy, Fault shownBy, String className, String text, String replacement) {
        this.caughtBy = caughtBy;
        this.shownBy = shownBy;
        this.className = className;
        this.text = text;
        this.replacement = replacement;
    }

    Check caughtBy() {
        return caughtBy;
    }

    Fault shownBy() {
        return shownBy;
    }

    Patch patch() {
        return new Patch(className, text, replacement);
    }

    ClusterPlan into(ClusterPlan plan) {
        return patch().into(plan);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
