package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.RebalanceProtocol;
import dev.odradek.common.TopicPartition;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Plans like {@link StickyAssignor}, while members go on reading. A partition that moves goes to nobody at first. Its
 * owner then gives it up and joins again, and that second rebalance hands it on.
 */
public class CooperativeStickyAssignor extends Assignor {
    public static final String COOPERATIVE_STICKY_ASSIGNOR_NAME = "cooperative-sticky";

    private int generation = -1;

    @Override
    public String name() {
        return COOPERATIVE_STICKY_ASSIGNOR_NAME;
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE, RebalanceProtocol.EAGER);
    }

    /** For leaders that do not read the generation in the subscription itself. */
    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(0, generation);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        generation = metadata.generationId();
    }

    @Override
    void shareOut(
            Map<String, Subscription> members,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        Map<TopicPartition, Optional<String>> owners = Claim.settle(
                members,
                member -> new Claim(
                        member.ownedPartitions(),
                        member.generationId().orElseGet(() -> generationIn(member.userData()))));
        new StickyPlan(members, partitionCounts, owners).forEach((id, partition) -> {
            Optional<String> owner = owners.get(partition);
            if (owner == null || owner.equals(Optional.of(id))) {
                give.accept(id, partition);
            }
        });
    }

    /** Java clients send the bare number, and librdkafka the sticky assignor's user data. */
    private static int generationIn(@Nullable ByteBuffer userData) {
        return userData != null && userData.remaining() == Integer.BYTES
                ? userData.getInt(userData.position())
                : Claim.fromUserData(userData).generation();
    }
}
