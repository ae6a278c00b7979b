package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.common.TopicPartition;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Balances as well as the subscriptions allow, and otherwise leaves partitions with the members that had them. */
public class StickyAssignor extends Assignor {
    public static final String STICKY_ASSIGNOR_NAME = "sticky";

    private @Nullable Claim previous;

    @Override
    public String name() {
        return STICKY_ASSIGNOR_NAME;
    }

    /** An eager member owns nothing when it joins, so its past travels here. */
    @Override
    public @Nullable ByteBuffer subscriptionUserData(Set<String> topics) {
        return previous == null ? null : previous.toUserData();
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        previous = new Claim(assignment.partitions(), metadata.generationId());
    }

    @Override
    void shareOut(
            Map<String, Subscription> members,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        Map<TopicPartition, Optional<String>> owners =
                Claim.settle(members, member -> Claim.fromUserData(member.userData()));
        new StickyPlan(members, partitionCounts, owners).forEach(give);
    }
}
