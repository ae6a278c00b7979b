package dev.odradek.server.metadata;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster at one moment. It never changes, so a request takes one view and reads it without locks.
 *
 * @param controllerId -1 until a controller has spoken
 * @param brokers the live ones
 */
public record ClusterView(
        int controllerId,
        Map<Integer, BrokerInfo> brokers,
        Map<String, TopicInfo> topics,
        Map<Uuid, TopicInfo> topicsById) {

    public static final ClusterView EMPTY = new ClusterView(-1, Map.of(), Map.of(), Map.of());

    public @Nullable PartitionInfo partition(TopicPartition partition) {
        TopicInfo topic = topics.get(partition.topic());
        return topic == null ? null : topic.partitions().get(partition.partition());
    }
}
