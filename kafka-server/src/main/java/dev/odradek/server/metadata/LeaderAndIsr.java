package dev.odradek.server.metadata;

import java.util.List;

/**
 * The contents of a partition's state znode.
 *
 * @param partitionEpoch the znode's data version, which rises with every change
 */
public record LeaderAndIsr(int leader, int leaderEpoch, List<Integer> isr, int partitionEpoch) {
    public static final int NO_LEADER = -1;

    /** The leader of a partition whose topic is being deleted, and the leader epoch that overrides any other. */
    public static final int DELETING = -2;

    public LeaderAndIsr {
        isr = List.copyOf(isr);
    }
}
