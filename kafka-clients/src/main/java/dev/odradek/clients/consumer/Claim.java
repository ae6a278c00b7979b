package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.StickyAssignorUserData;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The partitions that a member says it had, and in which generation. */
record Claim(List<TopicPartition> partitions, int generation) {
    private static final Claim NOTHING = new Claim(List.of(), -1);

    ByteBuffer toUserData() {
        StickyAssignorUserData data = new StickyAssignorUserData()
                .generation(generation)
                .previousAssignment(ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) ->
                                new StickyAssignorUserData.Topic().topic(topic).partitions(indexes)));
        return ByteBuffer.wrap(Messages.toBytes(data, 1));
    }

    /** Bytes that cannot be read cost their member its stickiness, and the group nothing. */
    static Claim fromUserData(@Nullable ByteBuffer userData) {
        if (userData == null || !userData.hasRemaining()) {
            return NOTHING;
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(userData);
        try {
            List<TopicPartition> partitions = ByTopic.flatten(
                    StickyAssignorUserData.read(new WireReader(bytes), 0).previousAssignment(),
                    StickyAssignorUserData.Topic::topic,
                    StickyAssignorUserData.Topic::partitions);
            return new Claim(partitions, bytes.isReadable(Integer.BYTES) ? bytes.readInt() : -1);
        } catch (MalformedMessageException | IndexOutOfBoundsException e) {
            return NOTHING;
        }
    }

    /** The owner of each claimed partition: the member of the latest generation, or nobody if two share that. */
    static Map<TopicPartition, Optional<String>> settle(
            Map<String, Subscription> members, Function<Subscription, Claim> claimOf) {
        Map<TopicPartition, Optional<String>> owners = new HashMap<>();
        Map<TopicPartition, Integer> latest = new HashMap<>();
        members.forEach((id, member) -> {
            Claim claim = claimOf.apply(member);
            for (TopicPartition partition : new HashSet<>(claim.partitions)) {
                Integer rival = latest.get(partition);
                if (rival == null || claim.generation > rival) {
                    latest.put(partition, claim.generation);
                    owners.put(partition, Optional.of(id));
                } else if (claim.generation == rival) {
                    owners.put(partition, Optional.empty());
                }
            }
        });
        return owners;
    }
}
