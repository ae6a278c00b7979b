package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.DescribeTransactionsResponse;
import dev.odradek.protocol.message.ListTransactionsRequest;
import dev.odradek.protocol.message.ListTransactionsResponse;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.TransactionKeys;
import dev.odradek.server.coordinator.CoordinatorRuntime;
import dev.odradek.server.coordinator.Scheduler;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.replication.LeadershipListener;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Serves the transactional ids whose partition of {@code __transaction_state} this broker leads. Thread-safe, and no
 * request blocks its caller. Answers fail with a RefusedException, also as {@link CoordinatorRuntime#submit} says.
 */
public final class TransactionCoordinator implements AutoCloseable {
    private static final long WRITE_TIMEOUT_MS = 5000;

    private final MetadataCache metadata;
    private final Supplier<CompletableFuture<Long>> producerIds;
    private final int maxTimeoutMs;
    private final MarkerSender markers;
    private final CoordinatorRuntime<TransactionShard> runtime;

    public TransactionCoordinator(
            BrokerConfig config,
            MetadataCache metadata,
            Supplier<CompletableFuture<Long>> producerIds,
            MarkerRoute route,
            Function<String, Scheduler> threads) {
        long idExpirationMs = config.get(TransactionKeys.TRANSACTIONAL_ID_EXPIRATION_MS);
        this.metadata = metadata;
        this.producerIds = producerIds;
        this.maxTimeoutMs = config.get(TransactionKeys.TRANSACTION_MAX_TIMEOUT_MS);
        this.markers = new MarkerSender(metadata, route);
        this.runtime = new CoordinatorRuntime<>(
                "transaction-coordinator",
                threads,
                WRITE_TIMEOUT_MS,
                tenure -> new TransactionShard(idExpirationMs, markers, tenure));
    }

    /** It must hear of the leadership of {@code __transaction_state}. */
    public LeadershipListener leadershipListener() {
        return runtime;
    }

    /** Ends what the id's last holder left open, and yields the new one. {@code sender} is NONE at a producer's start. */
    public CompletableFuture<Producer> init(String id, Producer sender, int timeoutMs) {
        if (timeoutMs <= 0 || timeoutMs > maxTimeoutMs) {
            return refused(ErrorCode.INVALID_TRANSACTION_TIMEOUT);
        }
        return run(id, new Command.Init(sender, timeoutMs, -1))
                .thenCompose(reply -> reply.equals(Reply.NEEDS_PRODUCER_ID)
                        ? producerIds.get().thenCompose(unused -> run(id, new Command.Init(sender, timeoutMs, unused)))
                        : CompletableFuture.completedFuture(reply))
                .thenCompose(reply -> reply.error() == ErrorCode.NONE
                        ? CompletableFuture.completedFuture(reply.producer())
                        : refused(reply.error()));
    }

    /** Opens a transaction if none is open. */
    public CompletableFuture<ErrorCode> add(String id, Producer sender, Set<TopicPartition> partitions) {
        return run(id, new Command.Add(sender, partitions)).thenApply(Reply::error);
    }

    /** Answers once the outcome is replicated. The markers follow. */
    public CompletableFuture<ErrorCode> end(String id, Producer sender, boolean commit) {
        return run(id, new Command.End(sender, commit)).thenApply(Reply::error);
    }

    /** NONE for each of the partitions that is in the sender's open transaction. */
    public CompletableFuture<Map<TopicPartition, ErrorCode>> verify(
            String id, Producer sender, Set<TopicPartition> partitions) {
        return submit(id, (shard, answer) -> {
            Transaction transaction = shard.find(id);
            Map<TopicPartition, ErrorCode> errors = new HashMap<>();
            partitions.forEach(partition -> errors.put(partition, transaction.verify(sender, partition)));
            answer.complete(errors);
        });
    }

    public CompletableFuture<DescribeTransactionsResponse.Transaction> describe(String id) {
        return submit(id, (shard, answer) -> answer.complete(describe(id, shard.find(id))));
    }

    public CompletableFuture<ListTransactionsResponse> list(ListTransactionsRequest request) {
        Set<String> titles = new LinkedHashSet<>(request.stateFilters());
        Set<Long> ids = Set.copyOf(request.producerIdFilters());
        long dateMs = System.currentTimeMillis();
        Predicate<TransactionState> filter = state -> (titles.isEmpty() || titles.contains(state.phase().title))
                && (ids.isEmpty() || ids.contains(state.producer().id()))
                && (request.durationFilter() < 0 || dateMs - state.startDateMs() > request.durationFilter());
        List<String> unknownTitles = titles.stream()
                .filter(title -> Stream.of(Phase.values()).noneMatch(phase -> phase.title.equals(title)))
                .toList();
        return runtime.askEveryShard(shard -> shard.list(filter))
                .thenApply(lists -> new ListTransactionsResponse()
                        .unknownStateFilters(unknownTitles)
                        .transactionStates(lists.stream().flatMap(List::stream).toList()));
    }

    @Override
    public void close() {
        runtime.close();
        markers.close();
    }

    private static DescribeTransactionsResponse.Transaction describe(String id, Transaction transaction) {
        TransactionState state = transaction.state();
        if (state.phase() == Phase.DEAD) {
            throw new RefusedException(ErrorCode.TRANSACTIONAL_ID_NOT_FOUND);
        }
        return new DescribeTransactionsResponse.Transaction()
                .transactionalId(id)
                .transactionState(state.phase().title)
                .transactionTimeoutMs(state.timeoutMs())
                .transactionStartTimeMs(state.startDateMs())
                .producerId(state.producer().id())
                .producerEpoch(state.producer().epoch())
                .topics(ByTopic.list(
                        transaction.unfinishedPartitions(),
                        (topic, indexes) -> new DescribeTransactionsResponse.Topic()
                                .topic(topic)
                                .partitions(indexes)));
    }

    private CompletableFuture<Reply> run(String id, Command command) {
        return submit(id, (shard, answer) -> shard.run(id, command, answer::complete));
    }

    private <R> CompletableFuture<R> submit(String id, BiConsumer<TransactionShard, CompletableFuture<R>> operation) {
        if (id.isEmpty()) {
            return refused(ErrorCode.INVALID_REQUEST);
        }
        TopicPartition partition = CoordinatorRuntime.partitionOf(TopicNames.TRANSACTION_STATE, id, metadata.view());
        return partition == null
                ? refused(ErrorCode.NOT_COORDINATOR)
                : runtime.submit(partition.partition(), operation);
    }

    private static <R> CompletableFuture<R> refused(ErrorCode error) {
        return CompletableFuture.failedFuture(new RefusedException(error));
    }
}
