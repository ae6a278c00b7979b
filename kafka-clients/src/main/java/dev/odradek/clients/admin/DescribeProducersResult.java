package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.List;
import java.util.Map;

/** The result of {@link Admin#describeProducers}. */
public record DescribeProducersResult(Map<TopicPartition, KafkaFuture<PartitionProducerState>> values) {
    /** The producers that one partition remembers. */
    public record PartitionProducerState(List<ProducerState> activeProducers) {}

    public KafkaFuture<PartitionProducerState> partitionResult(TopicPartition partition) {
        return Results.one(values, partition);
    }

    public KafkaFuture<Map<TopicPartition, PartitionProducerState>> all() {
        return Results.allValues(values);
    }
}
