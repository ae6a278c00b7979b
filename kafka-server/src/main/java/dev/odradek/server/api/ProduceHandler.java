package dev.odradek.server.api;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.BatchValidator;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.api.Dispatcher.CloseConnection;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.Leadership;
import dev.odradek.server.replication.Replica;
import dev.odradek.server.replication.Replicas;
import io.netty.buffer.ByteBuf;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Appends a request's batches and answers once they are replicated. The append runs on the event loop, unless a batch
 * is slow to inflate or its disk is slow; either way the connection's next produce starts right after it.
 */
record ProduceHandler(Replicas replicas, Executor workers) implements ApiHandler<ProduceRequest, ProduceResponse> {
    private static final int ACKS_ALL = -1;
    private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 4;

    @Override
    public ApiKey api() {
        return ApiKey.PRODUCE;
    }

    @Override
    public CompletableFuture<ProduceResponse> handle(ProduceRequest request, RequestContext context) {
        if (request.acks() < ACKS_ALL || request.acks() > 1) {
            throw new RefusedException(ErrorCode.INVALID_REQUIRED_ACKS);
        }
        if (request.acks() == 0) {
            context.withholdResponse();
        }
        Executor elsewhere = executorOffLoop(request);
        if (elsewhere == null) {
            CompletableFuture<ProduceResponse> response = appendAll(request, context);
            // A failure closes the connection, and nothing after it may be appended.
            if (!response.isCompletedExceptionally()) {
                context.admitNextProduce();
            }
            return response;
        }
        return CompletableFuture.supplyAsync(() -> appendAll(request, context), elsewhere)
                .whenCompleteAsync((response, failure) -> context.admitNextProduce(), context.loop())
                .thenCompose(Function.identity());
    }

    private @Nullable Executor executorOffLoop(ProduceRequest request) {
        Executor chosen = null;
        for (ProduceRequest.Topic topic : request.topicData()) {
            for (ProduceRequest.Partition partition : topic.partitionData()) {
                Replica replica = replicas.find(new TopicPartition(topic.name(), partition.index()));
                if (replica != null && replica.lane().isSlow()) {
                    return replica.lane();
                }
                if (BatchValidator.isHeavy(BufferRecords.bytesOf(partition.records()))) {
                    chosen = workers;
                }
            }
        }
        return chosen;
    }

    private CompletableFuture<ProduceResponse> appendAll(ProduceRequest request, RequestContext context) {
        ProduceResponse response = new ProduceResponse();
        List<CompletableFuture<?>> replicating = new ArrayList<>();
        RefusedSequences refusedBefore = RefusedSequences.of(context.channel());
        String problem = null;
        for (ProduceRequest.Topic topic : request.topicData()) {
            ProduceResponse.Topic results = new ProduceResponse.Topic().name(topic.name());
            response.responses().add(results);
            for (ProduceRequest.Partition partition : topic.partitionData()) {
                TopicPartition id = new TopicPartition(topic.name(), partition.index());
                ByteBuf records = BufferRecords.bytesOf(partition.records());
                ProduceResponse.Partition result = new ProduceResponse.Partition().index(partition.index());
                results.partitionResponses().add(result);
                try {
                    Replica replica = writableReplica(id);
                    RecordBatch batch = BatchValidator.validate(
                            records, replica.log().rules(), context.version(), System.currentTimeMillis());
                    refusedBefore.requireNoGap(replica.log(), batch);
                    Leadership.Write write = replica.append(batch, request.acks() == ACKS_ALL, request.timeoutMs());
                    result.baseOffset(write.appended().baseOffset())
                            .logAppendTimeMs(write.appended().logAppendTimeMs())
                            .logStartOffset(replica.log().startOffset());
                    CompletableFuture<Long> replicated = write.replicated();
                    if (replicated != null) {
                        replicating.add(replicated.exceptionally(failure -> fail(result, failure, context.version())));
                    }
                } catch (RefusedException | UncheckedIOException e) {
                    fail(result, e, context.version());
                    refusedBefore.onRefused(id, records, result.errorCode());
                    problem = id + ": " + e.getMessage();
                }
            }
        }
        if (problem != null && request.acks() == 0) {
            // The only signal there is: it makes the client look up the leaders again.
            return CompletableFuture.failedFuture(
                    CloseConnection.because("a produce with acks=0 failed for " + problem));
        }
        return CompletableFuture.allOf(replicating.toArray(CompletableFuture<?>[]::new))
                .thenApply(replicated -> response);
    }

    private Replica writableReplica(TopicPartition id) {
        Replica replica = replicas.require(id);
        if (TopicNames.isInternal(id.topic())) {
            throw new RefusedException(
                    ErrorCode.INVALID_TOPIC_EXCEPTION, "Only the brokers may write to " + id.topic());
        }
        return replica;
    }

    /** Returns the base offset that goes with a failure. */
    private static long fail(ProduceResponse.Partition result, Throwable failure, int version) {
        RefusedException refusal = RefusedException.in(failure);
        if (refusal == null) {
            boolean known = version >= FIRST_VERSION_WITH_STORAGE_ERROR;
            result.errorCode(known ? ErrorCode.KAFKA_STORAGE_ERROR : ErrorCode.NOT_LEADER_OR_FOLLOWER);
        } else {
            result.errorCode(refusal.error()).errorMessage(refusal.explanation());
        }
        return result.baseOffset(-1).logAppendTimeMs(-1).baseOffset();
    }

    @Override
    public ProduceResponse refuse(ProduceRequest request, ErrorCode error, int version) {
        if (request.acks() == 0) {
            throw CloseConnection.because("a produce with acks=0 failed with " + error);
        }
        ProduceResponse response = new ProduceResponse();
        for (ProduceRequest.Topic topic : request.topicData()) {
            response.responses()
                    .add(new ProduceResponse.Topic()
                            .name(topic.name())
                            .partitionResponses(topic.partitionData().stream()
                                    .map(partition -> new ProduceResponse.Partition()
                                            .index(partition.index())
                                            .errorCode(error)
                                            .baseOffset(-1))
                                    .toList()));
        }
        return response;
    }
}
