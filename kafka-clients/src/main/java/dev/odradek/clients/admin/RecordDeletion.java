package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.LeaderCall;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.message.DeleteRecordsRequest;
import dev.odradek.protocol.message.DeleteRecordsResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One call that moves the start of partitions forward. */
final class RecordDeletion extends LeaderCall<DeletedRecords> {
    private final ClusterLinks links;
    private final Map<TopicPartition, RecordsToDelete> records;

    RecordDeletion(ClusterLinks links, Map<TopicPartition, RecordsToDelete> records) {
        super(links, false);
        this.links = links;
        this.records = Map.copyOf(records);
    }

    /** A leader that waits for its followers gives up in time for its answer to arrive. */
    @Override
    protected CompletableFuture<Void> ask(
            Node broker, List<TopicPartition> partitions, ClusterLayout layout, Answers<DeletedRecords> answers) {
        DeleteRecordsRequest request = new DeleteRecordsRequest()
                .timeoutMs(links.requestTimeoutMs() / 2)
                .topics(ByTopic.group(
                        partitions,
                        id -> new DeleteRecordsRequest.Partition()
                                .partitionIndex(id.partition())
                                .offset(requireNonNull(records.get(id)).beforeOffset()),
                        (topic, entries) ->
                                new DeleteRecordsRequest.Topic().name(topic).partitions(entries)));
        return links.send(broker, request).thenAccept(response -> {
            for (DeleteRecordsResponse.Topic topic : response.topics()) {
                for (DeleteRecordsResponse.Partition answer : topic.partitions()) {
                    answers.take(
                            topic.name(),
                            answer.partitionIndex(),
                            answer.errorCode(),
                            new DeletedRecords(answer.lowWatermark()));
                }
            }
        });
    }
}
