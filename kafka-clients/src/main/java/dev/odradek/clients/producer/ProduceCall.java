package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.network.BrokerLink;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.ProduceResponse;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One Produce request, with at most one batch for each partition. */
final class ProduceCall {
    private record Part(PartitionQueue.Entry entry, ByteBuf bytes) {}

    private final Map<TopicPartition, Part> parts = new LinkedHashMap<>();
    private final Map<TopicPartition, Outcome> answers = new HashMap<>();
    private long sizeInBytes;
    private int recordCount;

    /** Takes over the reference to {@code bytes}, which must outlive a batch that expires while the link is opening. */
    void add(PartitionQueue.Entry entry, ByteBuf bytes) {
        parts.put(entry.batch.partition(), new Part(entry, bytes));
        sizeInBytes += bytes.readableBytes();
        recordCount += entry.batch.pieces().length();
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    int recordCount() {
        return recordCount;
    }

    long sizeInBytes() {
        return sizeInBytes;
    }

    List<PartitionQueue.Entry> entries() {
        List<PartitionQueue.Entry> entries = new ArrayList<>(parts.size());
        parts.values().forEach(part -> entries.add(part.entry));
        return entries;
    }

    /** Completes, never exceptionally, with the outcome for each partition. */
    CompletableFuture<Function<TopicPartition, Outcome>> send(BrokerLink link, DeliveryRules rules, int timeoutMs) {
        int acks = rules.acks();
        ProduceRequest request = new ProduceRequest()
                .transactionalId(rules.transactionalId())
                .acks(acks)
                .timeoutMs(timeoutMs)
                .topicData(ByTopic.group(
                        parts.keySet(),
                        partition -> new ProduceRequest.Partition()
                                .index(partition.partition())
                                .records(new BufferRecords(requireNonNull(parts.get(partition)).bytes)),
                        (topic, partitions) ->
                                new ProduceRequest.Topic().name(topic).partitionData(partitions)));
        CompletableFuture<?> exchange = acks == 0
                ? link.call(connection -> connection.sendUnanswered(request))
                : link.send(request, timeoutMs).thenAccept(this::read);
        return exchange.handle((ignored, failure) -> {
            parts.values().forEach(part -> part.bytes.release());
            if (failure != null) {
                Outcome failed = Outcome.failed(Errors.from(failure));
                return partition -> failed;
            }
            return partition -> acks == 0 ? Outcome.WRITTEN_SOMEWHERE : answerFor(partition);
        });
    }

    private void read(ProduceResponse response) {
        for (ProduceResponse.Topic topic : response.responses()) {
            for (ProduceResponse.Partition answer : topic.partitionResponses()) {
                TopicPartition partition = new TopicPartition(topic.name(), answer.index());
                answers.put(partition, Outcome.of(partition, answer));
            }
        }
    }

    private Outcome answerFor(TopicPartition partition) {
        Outcome answer = answers.get(partition);
        return answer != null
                ? answer
                : Outcome.failed(new NetworkException("the broker left " + partition + " out of its answer"));
    }
}
