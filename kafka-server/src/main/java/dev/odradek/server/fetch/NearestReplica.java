package dev.odradek.server.fetch;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.replication.Leadership;

/** Lets a consumer read from an in-sync replica in its own rack, if {@code replica.selector.class} turns that on. */
record NearestReplica(boolean enabled, int brokerId, MetadataCache metadata) {
    static final int THE_LEADER = -1;

    private static final int FIRST_VERSION_WITH_RACKS = 11;

    /** The follower that a leader sends this consumer to, or {@link #THE_LEADER}. */
    int choose(Reader reader, Leadership leadership, long offset) {
        if (!enabled || reader.isFollower() || reader.rack().isEmpty() || isIn(reader.rack(), brokerId)) {
            return THE_LEADER;
        }
        return leadership.followersThatServe(offset).stream()
                .filter(follower -> isIn(reader.rack(), follower))
                .findFirst()
                .orElse(THE_LEADER);
    }

    /** A follower that has dropped out of the ISR sends its consumers back, or they would fall behind with it. */
    boolean mayServeAsFollower(Reader reader, TopicPartition id) {
        if (!enabled || reader.isFollower() || reader.version() < FIRST_VERSION_WITH_RACKS) {
            return false;
        }
        PartitionInfo partition = metadata.view().partition(id);
        return partition != null && partition.state().isr().contains(brokerId);
    }

    private boolean isIn(String rack, int broker) {
        BrokerInfo info = metadata.view().brokers().get(broker);
        return info != null && rack.equals(info.rack());
    }
}
