package dev.odradek.protocol;

/** What stands in place of a broker's id when someone else sends Fetch or ListOffsets. */
public final class ReplicaIds {
    /** A tool that inspects one replica's own log, and is therefore served by followers too. */
    public static final int DEBUGGER = -2;

    private ReplicaIds() {}
}
