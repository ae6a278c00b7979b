package dev.odradek.server.replication;

/** What a leader knows of one follower. */
final class FollowerProgress {
    static final long UNKNOWN = -1;

    final int id;
    long brokerEpoch = UNKNOWN;

    /** The follower holds all below this. */
    long offset = UNKNOWN;

    long startOffset;

    /** The last time at which the follower held all that the leader then had. */
    long caughtUpMs;

    /** In the committed ISR or in the proposed one. */
    boolean counted;

    /** Until then the high watermark waits for this follower, which is about to join. */
    long awaitedUntilMs = Long.MIN_VALUE;

    private long lastFetchMs;
    private long leaderEndAtLastFetch = Long.MAX_VALUE;

    FollowerProgress(int id, long nowMs) {
        this.id = id;
        this.caughtUpMs = nowMs;
    }

    /** The last fetch before a restart says nothing about the pace after it. */
    void onBrokerEpoch(long epoch) {
        if (epoch != brokerEpoch) {
            brokerEpoch = epoch;
            leaderEndAtLastFetch = Long.MAX_VALUE;
        }
    }

    boolean isAwaited(long nowMs) {
        return counted || awaitedUntilMs > nowMs;
    }

    /** Reports whether the follower keeps pace. Under steady writes it never sees the end, only the previous one. */
    boolean onFetch(long fetchOffset, long leaderEnd, long nowMs) {
        boolean keepsPace = fetchOffset >= Math.min(leaderEnd, leaderEndAtLastFetch);
        if (keepsPace) {
            caughtUpMs = fetchOffset >= leaderEnd ? nowMs : Math.max(caughtUpMs, lastFetchMs);
        }
        offset = fetchOffset;
        lastFetchMs = nowMs;
        leaderEndAtLastFetch = leaderEnd;
        return keepsPace;
    }
}
