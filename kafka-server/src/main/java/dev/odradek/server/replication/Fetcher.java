package dev.odradek.server.replication;

import dev.odradek.network.BrokerLink;
import dev.odradek.network.Connection;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.ListOffsetsRequest;
import dev.odradek.protocol.message.ListOffsetsResponse;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.log.EpochEnd;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies partitions from one leader, with one fetch in flight. It lives on an event loop. A partition
 * that fails or needs slow disk work steps out of the session for that time, so that it delays no other.
 */
final class Fetcher {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

    private final Upstream upstream;
    private final boolean paced;
    private final EventLoop loop;
    private final BrokerLink link;
    private final BrokerConfig config;
    private final int brokerId;
    private final int timeoutMs;
    private final FollowerSession session;
    private final FailureStreak failures;

    /** For each lane, the appends that the fetches have gone on without. */
    private final Map<DiskLane, CompletableFuture<?>> overdue = new HashMap<>();

    /** The parts of the answer in hand that are appended after the next fetch has left. See {@link ReadAhead}. */
    private final Queue<Unloading.Part> deferred = new ArrayDeque<>();

    private State state = State.IDLE;

    private enum State {
        IDLE,
        /** A fetch will be built soon, from the session as it is then. */
        DUE,
        FETCHING,
        /** The leader has been prompted to answer the fetch in flight. */
        PROMPTED,
        CLOSED
    }

    /** @param paced whether it is the one for the partitions that the throttle holds back */
    Fetcher(Upstream upstream, boolean paced) {
        this.upstream = upstream;
        this.paced = paced;
        this.loop = upstream.loop;
        this.config = upstream.self.config();
        this.brokerId = upstream.self.id();
        this.link = new BrokerLink(
                loop,
                upstream.leader,
                ConnectionOptions.of("broker-" + brokerId + "-fetcher", upstream.self.security()));
        this.timeoutMs = config.get(BrokerKeys.REPLICA_SOCKET_TIMEOUT_MS);
        this.session = new FollowerSession(config.get(BrokerKeys.REPLICA_FETCH_MAX_BYTES));
        this.failures = upstream.newFailureStreak();
    }

    void remove(Following partition) {
        session.remove(partition);
    }

    void report(Following partition) {
        session.onStartMoved(partition);
    }

    /** Any thread may call this. */
    void close() {
        loop.execute(() -> state = State.CLOSED);
        link.close();
    }

    void add(Following partition) {
        CompletableFuture<?> sync = partition.log().awaitedSync();
        if (sync != null) {
            stepOutUntil(partition, sync);
            return;
        }
        session.add(partition);
        if (state == State.IDLE) {
            state = State.DUE;
            loop.execute(this::fetch);
        } else if (state == State.FETCHING) {
            // An Odradek leader ends a follower's long poll when any request arrives behind it.
            state = State.PROMPTED;
            link.send(new ApiVersionsRequest().clientSoftwareName("odradek").clientSoftwareVersion("0"), timeoutMs);
        }
    }

    private void fetch() {
        if (state == State.CLOSED) {
            return;
        }
        state = session.isEmpty() ? State.IDLE : State.DUE;
        if (state == State.IDLE) {
            return;
        }
        long waitMs = paced ? upstream.throttle.waitMs() : 0;
        if (waitMs > 0) {
            // The topic's list of throttled replicas may change meanwhile.
            session.members().stream()
                    .filter(it -> !upstream.holdsBack(it))
                    .toList()
                    .forEach(this::handOver);
            loop.schedule(this::fetch, waitMs, TimeUnit.MILLISECONDS);
        } else {
            link.call(this::send).whenComplete(this::onAnswer);
        }
    }

    private CompletableFuture<FetchResponse> send(Connection connection) {
        int maxWaitMs = config.get(BrokerKeys.REPLICA_FETCH_WAIT_MAX_MS);
        int maxBytes = config.get(BrokerKeys.REPLICA_FETCH_RESPONSE_MAX_BYTES);
        FetchRequest request = new FetchRequest()
                .replicaId(brokerId)
                .replicaState(new FetchRequest.ReplicaState()
                        .replicaId(brokerId)
                        .replicaEpoch(upstream.self.epoch().getAsLong()))
                .maxWaitMs(maxWaitMs)
                .minBytes(config.get(BrokerKeys.REPLICA_FETCH_MIN_BYTES))
                .maxBytes(paced ? Math.min(maxBytes, upstream.throttle.portionBytes()) : maxBytes);
        session.describeIn(request);
        state = State.FETCHING;
        return connection.send(
                request, session.version(connection.version(ApiKey.FETCH)), (long) timeoutMs + maxWaitMs);
    }

    private void onAnswer(@Nullable FetchResponse response, @Nullable Throwable failure) {
        if (state == State.CLOSED) {
            return;
        }
        state = State.DUE;
        if (response == null || response.errorCode() != ErrorCode.NONE) {
            session.restart();
            loop.schedule(this::fetch, failures.nextMs(), TimeUnit.MILLISECONDS);
            if (failures.justBecameLasting()) {
                Object reason = response == null ? describe(failure) : response.errorCode();
                LOG.warn("Cannot fetch from the leader at {} ({}); trying again", upstream.leader, reason);
            }
            return;
        }
        failures.reset();
        session.onAccepted(response.sessionId());
        Map<DiskLane, Unloading> unloadings = new HashMap<>();
        for (FetchResponse.Topic topic : response.responses()) {
            for (FetchResponse.Partition fetched : topic.partitions()) {
                Following partition = session.askedAbout(topic, fetched.partitionIndex());
                if (partition != null) {
                    sort(partition, fetched, unloadings);
                }
            }
        }
        // The next fetch is what acknowledges these records.
        CompletableFuture.allOf(unloadings.entrySet().stream()
                        .map(each -> unload(each.getKey(), each.getValue()))
                        .toArray(CompletableFuture<?>[]::new))
                .whenComplete((done, e) -> fetch());
        for (Unloading.Part part = deferred.poll(); part != null; part = deferred.poll()) {
            part.append();
            // If it has fallen short, the session discards the answer to that fetch.
            part.moved = !part.partition.endReadAhead();
            onAppended(part);
        }
    }

    private void sort(Following partition, FetchResponse.Partition fetched, Map<DiskLane, Unloading> unloadings) {
        EpochEnd divergence = Following.divergenceIn(fetched);
        DiskLane lane = partition.replica.lane();
        CompletableFuture<?> earlier = overdue.get(lane);
        charge(partition, BufferRecords.bytesOf(fetched.records()).readableBytes());
        if (fetched.errorCode() == ErrorCode.OFFSET_OUT_OF_RANGE) {
            stepOutUntil(partition, moveIntoRange(partition));
        } else if (fetched.errorCode() != ErrorCode.NONE) {
            retryLater(partition, fetched.errorCode());
        } else if (partition.hasUnprovenTail()) {
            compareTail(partition, fetched);
        } else if (divergence != null) {
            stepOutUntil(partition, onLane(partition, () -> partition.truncate(divergence)));
        } else if (earlier != null) {
            // Fetched again later, or a stalled directory would keep a response for each of its partitions.
            stepOutUntil(partition, earlier);
        } else if (!paced && lane.allowsInline() && partition.readsAhead(fetched)) {
            session.onMoved(partition);
            deferred.add(new Unloading.Part(partition, fetched));
        } else {
            unloadings.computeIfAbsent(lane, any -> new Unloading()).parts.add(new Unloading.Part(partition, fetched));
        }
    }

    private void compareTail(Following partition, FetchResponse.Partition fetched) {
        if (partition.canJudgeTailBy(fetched)) {
            // A copy, so that a stalled directory does not keep the whole response.
            ByteBuf leaders = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(BufferRecords.bytesOf(fetched.records())));
            // Within a session a leader that has no further records stays silent, and we need to hear that.
            stepOutUntil(
                    partition,
                    onLane(partition, () -> partition.judgeTail(leaders)).thenRunAsync(session::restart, loop));
        }
    }

    /** Completes, on the loop, once each of the partitions is ready for the next fetch or has stepped out. */
    private CompletableFuture<?> unload(DiskLane lane, Unloading unloading) {
        CompletableFuture<Void> work = unloading.start(lane, lane.allowsInline() && !unloading.hasOldEntries());
        if (work.isDone()) {
            onUnloaded(lane, unloading, work);
            return work;
        }
        return (lane.isIsolated() ? Unloading.awaitBriefly(work) : work)
                .whenCompleteAsync((done, e) -> onUnloaded(lane, unloading, work), loop);
    }

    private void onUnloaded(DiskLane lane, Unloading unloading, CompletableFuture<Void> work) {
        if (!work.isDone() || work.isCompletedExceptionally()) {
            overdue.put(lane, work);
            work.whenCompleteAsync((done, e) -> overdue.remove(lane), loop);
            unloading.parts.forEach(part -> stepOutUntil(part.partition, work));
            return;
        }
        unloading.parts.forEach(this::onAppended);
    }

    private void onAppended(Unloading.Part part) {
        if (part.failure != null) {
            retryLater(part.partition, describe(part.failure));
            return;
        }
        part.partition.failures.reset();
        if (upstream.holdsBack(part.partition) != paced) {
            handOver(part.partition);
        } else if (part.moved) {
            session.onMoved(part.partition);
        }
    }

    private void charge(Following partition, int bytes) {
        if (paced) {
            upstream.throttle.charge(bytes);
        } else if (partition.replica.throttled().asFollower()) {
            upstream.throttle.chargeExempt(bytes);
        }
    }

    /** Passes a partition to the other fetcher, whose first fetch acknowledges its records. */
    private void handOver(Following partition) {
        stepOutUntil(partition, whenSynced(partition));
    }

    private static CompletableFuture<Void> whenSynced(Following partition) {
        return Objects.requireNonNullElse(partition.log().awaitedSync(), CompletableFuture.completedFuture(null));
    }

    private static CompletableFuture<?> onLane(Following partition, Runnable work) {
        return CompletableFuture.runAsync(work, partition.replica.lane());
    }

    private CompletableFuture<?> moveIntoRange(Following partition) {
        CompletableFuture<Long> start = leaderOffset(partition, OffsetQuery.EARLIEST);
        return leaderOffset(partition, OffsetQuery.LATEST)
                .thenAcceptBothAsync(start, (end, first) -> partition.moveInto(first, end), partition.replica.lane());
    }

    private CompletableFuture<Long> leaderOffset(Following partition, long query) {
        ListOffsetsRequest.Partition asked = new ListOffsetsRequest.Partition()
                .partitionIndex(partition.id().partition())
                .currentLeaderEpoch(partition.leaderEpoch)
                .timestamp(query);
        ListOffsetsRequest.Topic topic =
                new ListOffsetsRequest.Topic().name(partition.id().topic()).partitions(List.of(asked));
        return link.send(new ListOffsetsRequest().replicaId(brokerId).topics(List.of(topic)), timeoutMs)
                .thenApply(response -> {
                    ListOffsetsResponse.Partition found =
                            response.topics().get(0).partitions().get(0);
                    if (found.errorCode() != ErrorCode.NONE) {
                        throw new RefusedException(found.errorCode());
                    }
                    return found.offset();
                });
    }

    private void stepOutUntil(Following partition, CompletableFuture<?> work) {
        session.remove(partition);
        work.whenCompleteAsync(
                (done, failure) -> {
                    if (failure == null) {
                        upstream.resume(partition);
                    } else {
                        retryLater(partition, describe(failure));
                    }
                },
                loop);
    }

    private void retryLater(Following partition, Object reason) {
        session.remove(partition);
        loop.schedule(() -> upstream.resume(partition), partition.failures.nextMs(), TimeUnit.MILLISECONDS);
        if (partition.failures.justBecameLasting()) {
            LOG.warn("Cannot copy {} from {} ({}); trying again", partition.id(), upstream.leader, reason);
        }
    }

    private static String describe(@Nullable Throwable failure) {
        return String.valueOf(failure).replaceFirst("^([\\w.$]+: )+", "");
    }
}
