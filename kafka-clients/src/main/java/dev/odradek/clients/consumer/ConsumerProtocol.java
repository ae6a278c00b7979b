package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ConsumerProtocolAssignment;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What consumers tell each other through the coordinator, which only relays the bytes. */
final class ConsumerProtocol {
    static final String TYPE = "consumer";

    /** Later versions only append fields, for assignors that we do not offer, so any of them can be read as this. */
    private static final int VERSION = 0;

    private ConsumerProtocol() {}

    static byte[] writeSubscription(Set<String> topics) {
        return Messages.toVersionedBytes(new ConsumerProtocolSubscription().topics(List.copyOf(topics)), VERSION);
    }

    static Set<String> readSubscription(byte[] bytes) {
        return Set.copyOf(
                ConsumerProtocolSubscription.read(afterVersion(bytes), VERSION).topics());
    }

    static byte[] writeAssignment(Collection<TopicPartition> partitions) {
        List<ConsumerProtocolAssignment.Topic> topics = ByTopic.group(
                partitions,
                TopicPartition::partition,
                (topic, indexes) ->
                        new ConsumerProtocolAssignment.Topic().topic(topic).partitions(indexes));
        return Messages.toVersionedBytes(new ConsumerProtocolAssignment().assignedPartitions(topics), VERSION);
    }

    /** A member that the leader left out gets no bytes at all. */
    static Set<TopicPartition> readAssignment(byte[] bytes) {
        Set<TopicPartition> partitions = new LinkedHashSet<>();
        if (bytes.length > 0) {
            for (ConsumerProtocolAssignment.Topic topic : ConsumerProtocolAssignment.read(afterVersion(bytes), VERSION)
                    .assignedPartitions()) {
                topic.partitions().forEach(index -> partitions.add(new TopicPartition(topic.topic(), index)));
            }
        }
        return Collections.unmodifiableSet(partitions);
    }

    private static WireReader afterVersion(byte[] bytes) {
        WireReader in = Messages.reader(bytes);
        in.readInt16();
        return in;
    }
}
