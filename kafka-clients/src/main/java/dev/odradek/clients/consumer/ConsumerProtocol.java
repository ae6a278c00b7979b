package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ConsumerProtocolAssignment;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What consumers tell each other through the coordinator, which only relays the bytes. */
final class ConsumerProtocol {
    static final String TYPE = "consumer";
    static final Assignment NO_SHARE = new Assignment(List.of());

    /** Versions only append fields, so any later one can be read as this. */
    private static final int VERSION = 3;

    private ConsumerProtocol() {}

    static ConsumerProtocolSubscription toMessage(Subscription subscription) {
        return new ConsumerProtocolSubscription()
                .topics(subscription.topics())
                .userData(copy(subscription.userData()))
                .ownedPartitions(ByTopic.group(
                        subscription.ownedPartitions(),
                        TopicPartition::partition,
                        (topic, indexes) -> new ConsumerProtocolSubscription.Topic()
                                .topic(topic)
                                .partitions(indexes)))
                .generationId(subscription.generationId().orElse(-1))
                .rackId(subscription.rackId().orElse(null));
    }

    static byte[] write(Message message) {
        return Messages.toVersionedBytes(message, VERSION);
    }

    static Subscription readSubscription(byte[] bytes) {
        WireReader in = Messages.reader(bytes);
        ConsumerProtocolSubscription read = ConsumerProtocolSubscription.read(in, Math.min(VERSION, in.readInt16()));
        return new Subscription(
                read.topics(),
                wrap(read.userData()),
                ByTopic.flatten(
                        read.ownedPartitions(),
                        ConsumerProtocolSubscription.Topic::topic,
                        ConsumerProtocolSubscription.Topic::partitions),
                read.generationId(),
                Optional.ofNullable(read.rackId()).filter(rack -> !rack.isEmpty()));
    }

    static byte[] writeAssignment(Assignment share) {
        return write(new ConsumerProtocolAssignment()
                .userData(copy(share.userData()))
                .assignedPartitions(ByTopic.group(
                        share.partitions(),
                        TopicPartition::partition,
                        (topic, indexes) -> new ConsumerProtocolAssignment.Topic()
                                .topic(topic)
                                .partitions(indexes))));
    }

    /** A member that the leader left out gets no bytes at all. */
    static Assignment readAssignment(byte[] bytes) {
        if (bytes.length == 0) {
            return NO_SHARE;
        }
        WireReader in = Messages.reader(bytes);
        ConsumerProtocolAssignment read = ConsumerProtocolAssignment.read(in, Math.min(VERSION, in.readInt16()));
        return new Assignment(
                ByTopic.flatten(
                        read.assignedPartitions(),
                        ConsumerProtocolAssignment.Topic::topic,
                        ConsumerProtocolAssignment.Topic::partitions),
                wrap(read.userData()));
    }

    private static byte @Nullable [] copy(@Nullable ByteBuffer userData) {
        return userData == null ? null : ByteBufUtil.getBytes(Unpooled.wrappedBuffer(userData));
    }

    private static @Nullable ByteBuffer wrap(byte @Nullable [] userData) {
        return userData == null ? null : ByteBuffer.wrap(userData);
    }
}
