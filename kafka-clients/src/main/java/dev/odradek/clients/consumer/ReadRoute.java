package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.common.Node;

/** Where one partition is fetched: at its leader, or for a while at the nearer replica that the leader named. */
final class ReadRoute {
    private static final int LEADER = -1;

    private int replicaId = LEADER;
    private int namedInEpoch;
    private long untilMs;

    /** The partition must have a leader. */
    Node source(PartitionLayout partition) {
        if (isDiverted() && partition.leaderEpoch() == namedInEpoch) {
            for (Node replica : partition.isr()) {
                if (replica.id() == replicaId && replica.port() >= 0) {
                    return replica;
                }
            }
        }
        returnToLeader();
        return requireNonNull(partition.leader());
    }

    /** Returns false if the layout knows no such replica that is alive and in sync. */
    boolean divert(int toReplicaId, PartitionLayout partition, long expiryMs) {
        replicaId = toReplicaId;
        namedInEpoch = partition.leaderEpoch();
        untilMs = expiryMs;
        return source(partition).id() == toReplicaId;
    }

    boolean isDiverted() {
        return replicaId != LEADER;
    }

    /** Expiry waits for an answer, so that even the shortest diversion reads something. */
    void onAnswer(long nowMs) {
        if (nowMs >= untilMs) {
            returnToLeader();
        }
    }

    void returnToLeader() {
        replicaId = LEADER;
    }
}
