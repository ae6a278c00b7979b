package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.LeaderCall;
import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DescribeProducersRequest;
import dev.odradek.protocol.message.DescribeProducersResponse;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call that asks the leaders of partitions, or one chosen broker, which producers they remember. */
final class ProducerQuery extends LeaderCall<DescribeProducersResult.PartitionProducerState> {
    private final ClusterLinks links;
    private final OptionalInt brokerId;

    ProducerQuery(ClusterLinks links, OptionalInt brokerId) {
        super(links, false);
        this.links = links;
        this.brokerId = brokerId;
    }

    @Override
    protected @Nullable Node brokerFor(PartitionLayout partition, ClusterLayout layout) {
        if (brokerId.isEmpty()) {
            return partition.leader();
        }
        Node chosen = layout.brokers().get(brokerId.getAsInt());
        if (chosen == null) {
            throw new ApiException("Broker " + brokerId.getAsInt() + " is not running");
        }
        return chosen;
    }

    @Override
    protected CompletableFuture<Void> ask(
            Node broker,
            List<TopicPartition> partitions,
            ClusterLayout layout,
            Answers<DescribeProducersResult.PartitionProducerState> answers) {
        DescribeProducersRequest request = new DescribeProducersRequest()
                .topics(ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) ->
                                new DescribeProducersRequest.Topic().name(topic).partitionIndexes(indexes)));
        return links.send(broker, request).thenAccept(response -> {
            for (DescribeProducersResponse.Topic topic : response.topics()) {
                for (DescribeProducersResponse.Partition answer : topic.partitions()) {
                    if (brokerId.isPresent() && answer.errorCode() == ErrorCode.NOT_LEADER_OR_FOLLOWER) {
                        TopicPartition id = new TopicPartition(topic.name(), answer.partitionIndex());
                        answers.refuse(id, new ApiException("Broker " + broker.id() + " has no replica of " + id));
                    } else {
                        answers.take(
                                topic.name(),
                                answer.partitionIndex(),
                                answer.errorCode(),
                                new DescribeProducersResult.PartitionProducerState(answer.activeProducers().stream()
                                        .map(ProducerQuery::read)
                                        .toList()));
                    }
                }
            }
        });
    }

    private static ProducerState read(DescribeProducersResponse.Producer producer) {
        return new ProducerState(
                producer.producerId(),
                producer.producerEpoch(),
                producer.lastSequence(),
                producer.lastTimestamp(),
                producer.coordinatorEpoch() < 0 ? OptionalInt.empty() : OptionalInt.of(producer.coordinatorEpoch()),
                producer.currentTxnStartOffset() < 0
                        ? OptionalLong.empty()
                        : OptionalLong.of(producer.currentTxnStartOffset()));
    }
}
