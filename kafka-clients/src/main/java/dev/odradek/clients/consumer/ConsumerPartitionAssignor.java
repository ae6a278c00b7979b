package dev.odradek.clients.consumer;

import dev.odradek.common.Cluster;
import dev.odradek.common.TopicPartition;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a group's leader shares out the partitions. Name the class in {@code partition.assignment.strategy}; if it is
 * {@code Configurable} it gets the consumer's settings. {@link #assign} runs on the network thread, the rest in poll.
 */
public interface ConsumerPartitionAssignor {
    /** The name under which members agree on it, whichever client they use. */
    String name();

    /** What this member wants the leader to know. */
    default @Nullable ByteBuffer subscriptionUserData(Set<String> topics) {
        return null;
    }

    /** A cooperative assignor must not give a partition to one member while another still owns it. */
    GroupAssignment assign(Cluster metadata, GroupSubscription groupSubscription);

    /** Runs on every member, with its own share. */
    default void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {}

    default List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.EAGER);
    }

    /** For the assignor's own use, to tell the forms of its user data apart. */
    default short version() {
        return 0;
    }

    /** A consumer is cooperative if all its assignors can be. */
    enum RebalanceProtocol {
        /** Members give up all their partitions before each rebalance. */
        EAGER,
        /** Members give up only those that move, which a second rebalance then hands on. */
        COOPERATIVE
    }

    /** What one member asks for. */
    final class Subscription {
        private final List<String> topics;
        private final @Nullable ByteBuffer userData;
        private final List<TopicPartition> ownedPartitions;
        private final int generationId;
        private final Optional<String> rackId;
        private Optional<String> groupInstanceId = Optional.empty();

        public Subscription(
                List<String> topics,
                @Nullable ByteBuffer userData,
                List<TopicPartition> ownedPartitions,
                int generationId,
                Optional<String> rackId) {
            this.topics = topics;
            this.userData = userData;
            this.ownedPartitions = ownedPartitions;
            this.generationId = generationId;
            this.rackId = rackId;
        }

        public Subscription(List<String> topics, @Nullable ByteBuffer userData, List<TopicPartition> ownedPartitions) {
            this(topics, userData, ownedPartitions, -1, Optional.empty());
        }

        public Subscription(List<String> topics, @Nullable ByteBuffer userData) {
            this(topics, userData, List.of());
        }

        public Subscription(List<String> topics) {
            this(topics, null);
        }

        public List<String> topics() {
            return topics;
        }

        public @Nullable ByteBuffer userData() {
            return userData;
        }

        /** Those that it is still reading. An eager member has none. */
        public List<TopicPartition> ownedPartitions() {
            return ownedPartitions;
        }

        /** The last generation that it was part of. */
        public Optional<Integer> generationId() {
            return generationId < 0 ? Optional.empty() : Optional.of(generationId);
        }

        public Optional<String> rackId() {
            return rackId;
        }

        public Optional<String> groupInstanceId() {
            return groupInstanceId;
        }

        public void setGroupInstanceId(Optional<String> id) {
            groupInstanceId = id;
        }
    }

    /** What one member gets. */
    record Assignment(
            List<TopicPartition> partitions, @Nullable ByteBuffer userData) {
        public Assignment(List<TopicPartition> partitions) {
            this(partitions, null);
        }
    }

    /** By member id. */
    record GroupSubscription(Map<String, Subscription> groupSubscription) {}

    /** By member id. */
    record GroupAssignment(Map<String, Assignment> groupAssignment) {}
}
