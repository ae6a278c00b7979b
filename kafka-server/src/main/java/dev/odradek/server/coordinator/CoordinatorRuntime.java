package dev.odradek.server.coordinator;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.TopicInfo;
import dev.odradek.server.replication.LeadershipListener;
import dev.odradek.server.replication.LedPartition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a shard for each partition of a coordinator's topic that this broker leads. Its decider runs one task at a
 * time, so shards need no locks; other threads load, so a long log delays no group that is already served. Thread-safe.
 */
public final class CoordinatorRuntime<S extends Shard> implements LeadershipListener, AutoCloseable {
    /** Beyond this many unanswered requests, clients are told to back off. */
    static final int MAX_UNANSWERED = 50_000;

    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorRuntime.class);

    private final Scheduler decider;
    /** One for each log directory. */
    private final Map<Path, Scheduler> loaders = new ConcurrentHashMap<>();

    private final Supplier<Scheduler> newLoader;
    private final StateBudget budget;
    private final long writeTimeoutMs;
    private final Function<Tenure, S> newShard;
    private final Semaphore room = new Semaphore(MAX_UNANSWERED);

    // The decider's alone. A partition with a tenure and no shard is loading.
    private final Map<Integer, Tenure> tenures = new HashMap<>();
    private final Map<Integer, S> shards = new HashMap<>();
    private final Map<Integer, List<Consumer<S>>> owedOnceLoaded = new HashMap<>();
    private boolean closed;

    public CoordinatorRuntime(
            String name, Function<String, Scheduler> threads, long writeTimeoutMs, Function<Tenure, S> newShard) {
        this.decider = threads.apply(name);
        this.newLoader = () -> threads.apply(name + "-loader");
        this.budget = new StateBudget(name, Runtime.getRuntime().maxMemory() / 6);
        this.writeTimeoutMs = writeTimeoutMs;
        this.newShard = newShard;
    }

    /** Null while there is no such topic. Its real size counts; the setting may have changed since it was made. */
    public static @Nullable TopicPartition partitionOf(String topicName, String key, ClusterView view) {
        TopicInfo topic = view.topics().get(topicName);
        return topic == null
                ? null
                : new TopicPartition(
                        topicName, partitionFor(key, topic.partitions().lastKey() + 1));
    }

    /** The partition that holds a key. Every broker of a cluster, Apache's too, must arrive at the same one. */
    static int partitionFor(String key, int partitionCount) {
        int hash = key.hashCode();
        return (hash == Integer.MIN_VALUE ? 0 : Math.abs(hash)) % partitionCount;
    }

    /**
     * Has {@code operation} complete the answer, at once or later, in the decider. The answer is refused with
     * COORDINATOR_LOAD_IN_PROGRESS, NOT_COORDINATOR or, under overload, COORDINATOR_NOT_AVAILABLE.
     */
    public <R> CompletableFuture<R> submit(int partition, BiConsumer<S, CompletableFuture<R>> operation) {
        return admit(decider::postBrief, answer -> decide(partition, operation, answer));
    }

    private <R> CompletableFuture<R> admit(Predicate<Runnable> post, Consumer<CompletableFuture<R>> work) {
        if (!room.tryAcquire()) {
            return CompletableFuture.failedFuture(new RefusedException(ErrorCode.COORDINATOR_NOT_AVAILABLE));
        }
        CompletableFuture<R> answer = new CompletableFuture<>();
        // The caller gets a later stage, so that only the decider completes a watched future.
        CompletableFuture<R> counted = answer.whenComplete((result, failure) -> room.release());
        Runnable task = () -> {
            try {
                work.accept(answer);
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
            }
        };
        if (!post.test(task)) {
            answer.completeExceptionally(new RefusedException(ErrorCode.NOT_COORDINATOR));
        }
        return counted;
    }

    /** Runs {@code action} in the decider for each shard. One that is loading gets it before any request. */
    public void forEachShard(Consumer<S> action) {
        decider.post(() -> {
            for (int partition : tenures.keySet()) {
                S shard = shards.get(partition);
                if (shard != null) {
                    action.accept(shard);
                } else {
                    owe(partition, action);
                }
            }
        });
    }

    /**
     * Tells a shard of a replicated marker, after the outcomes of the writes before it. The future never fails: it
     * completes once no request can find a shard that lacks the marker, and whoever leads next reads it from the log.
     */
    public CompletableFuture<?> onMarker(int partition, long producerId, boolean commit, long markerOffset) {
        Consumer<S> tell = shard -> shard.onMarker(producerId, commit, markerOffset);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        Runnable task = () -> {
            Tenure tenure = tenures.get(partition);
            S shard = shards.get(partition);
            if (tenure != null && shard != null) {
                tenure.watch(told);
                tenure.afterWrites(() -> {
                    tell.accept(shard);
                    told.complete(true);
                });
                return;
            }
            if (tenure != null) {
                owe(partition, tell);
            }
            told.complete(false);
        };
        if (!decider.postBrief(task)) {
            told.complete(false);
        }
        return told.exceptionally(resigned -> false);
    }

    private void owe(int partition, Consumer<S> action) {
        owedOnceLoaded.computeIfAbsent(partition, index -> new ArrayList<>()).add(action);
    }

    /** Every shard's answer. Refused with COORDINATOR_LOAD_IN_PROGRESS while one of them could not give its own. */
    public <R> CompletableFuture<List<R>> askEveryShard(Function<S, R> question) {
        return admit(decider::post, answer -> {
            if (shards.size() < tenures.size()) {
                throw new RefusedException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
            }
            answer.complete(shards.values().stream().map(question).toList());
        });
    }

    /** As {@link #askEveryShard}, but it goes without those that are still loading. */
    public <R> CompletableFuture<List<R>> askLoadedShards(Function<S, R> question) {
        return admit(
                decider::post,
                answer -> answer.complete(shards.values().stream().map(question).toList()));
    }

    @Override
    public void onElected(LedPartition partition) {
        decider.post(() -> lead(partition));
    }

    @Override
    public void onResigned(TopicPartition partition) {
        decider.post(() -> {
            drop(partition.partition());
            owedOnceLoaded.remove(partition.partition());
        });
    }

    @Override
    public void close() {
        decider.post(() -> {
            closed = true;
            List.copyOf(tenures.keySet()).forEach(this::drop);
        });
        decider.stop();
        loaders.values().forEach(Scheduler::stop);
    }

    private <R> void decide(int partition, BiConsumer<S, CompletableFuture<R>> operation, CompletableFuture<R> answer) {
        Tenure tenure = tenures.get(partition);
        S shard = shards.get(partition);
        if (tenure == null) {
            throw new RefusedException(ErrorCode.NOT_COORDINATOR);
        }
        if (shard == null) {
            throw new RefusedException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
        }
        operation.accept(shard, answer);
        if (!answer.isDone()) {
            tenure.watch(answer);
        }
    }

    private void lead(LedPartition partition) {
        int index = partition.id().partition();
        Tenure current = tenures.get(index);
        if (current != null && shards.containsKey(index)) {
            current.continueAs(partition);
        } else if (!closed) {
            drop(index);
            Tenure tenure = new Tenure(partition, decider, writeTimeoutMs, budget.new Share());
            tenures.put(index, tenure);
            loaders.computeIfAbsent(partition.logDir(), any -> newLoader.get()).post(() -> load(partition, tenure));
        }
    }

    private void drop(int partition) {
        shards.remove(partition);
        Tenure tenure = tenures.remove(partition);
        if (tenure != null) {
            tenure.end();
        }
    }

    /** The log's tail may have reached no other replica, and must not be shown to a client until it has. */
    private void load(LedPartition partition, Tenure tenure) {
        S shard = newShard.apply(tenure);
        try {
            replay(partition, tenure, shard);
            partition
                    .replicated()
                    .whenComplete((end, failure) -> decider.post(() -> finishLoad(partition, tenure, shard, failure)));
        } catch (RuntimeException e) {
            decider.post(() -> finishLoad(partition, tenure, shard, e));
        }
    }

    private static void replay(LedPartition partition, Tenure tenure, Shard shard) {
        Replay replay = new Replay(shard);
        partition.replay(batches -> {
            if (tenure.hasEnded()) {
                throw new RefusedException(ErrorCode.NOT_LEADER_OR_FOLLOWER);
            }
            replay.read(batches);
        });
        String unreadable = replay.unreadable();
        if (unreadable != null) {
            LOG.warn("Loading {} skipped {}", partition.id(), unreadable);
        }
    }

    private void finishLoad(LedPartition partition, Tenure tenure, S shard, @Nullable Throwable failure) {
        if (tenure.hasEnded()) {
            return;
        }
        if (failure == null) {
            shards.put(partition.id().partition(), shard);
            shard.onLoaded();
            List<Consumer<S>> owed = owedOnceLoaded.remove(partition.id().partition());
            if (owed != null) {
                owed.forEach(action -> action.accept(shard));
            }
            LOG.debug("Loaded {} in leader epoch {}", partition.id(), partition.leaderEpoch());
            return;
        }
        drop(partition.id().partition());
        RefusedException refusal = RefusedException.in(failure);
        if (refusal == null || refusal.error() != ErrorCode.NOT_LEADER_OR_FOLLOWER) {
            LOG.error(
                    "Cannot load {}: its clients are refused until another replica leads it", partition.id(), failure);
        }
    }
}
