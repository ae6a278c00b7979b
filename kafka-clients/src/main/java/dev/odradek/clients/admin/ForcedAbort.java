package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.LeaderCall;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.message.WriteTxnMarkersRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One call that has a leader write an abort marker, as a coordinator would. */
final class ForcedAbort extends LeaderCall<AbortTransactionSpec> {
    private final ClusterLinks links;
    private final AbortTransactionSpec spec;

    ForcedAbort(ClusterLinks links, AbortTransactionSpec spec) {
        super(links, false);
        this.links = links;
        this.spec = spec;
    }

    @Override
    protected CompletableFuture<Void> ask(
            Node broker, List<TopicPartition> partitions, ClusterLayout layout, Answers<AbortTransactionSpec> answers) {
        WriteTxnMarkersRequest.Marker marker = new WriteTxnMarkersRequest.Marker()
                .producerId(spec.producerId())
                .producerEpoch(spec.producerEpoch())
                .coordinatorEpoch(spec.coordinatorEpoch())
                .transactionResult(false)
                .topics(ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) ->
                                new WriteTxnMarkersRequest.Topic().name(topic).partitionIndexes(indexes)));
        return links.send(broker, new WriteTxnMarkersRequest().markers(List.of(marker)))
                .thenAccept(response -> response.markers().stream()
                        .flatMap(written -> written.topics().stream())
                        .forEach(topic -> topic.partitions()
                                .forEach(answer -> answers.take(
                                        topic.name(), answer.partitionIndex(), answer.errorCode(), spec))));
    }
}
