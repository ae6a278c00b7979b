package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.MetadataWatch;
import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.CorruptRecordException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.network.Alarm;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.legacy.LegacyEntry;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps one fetch under way at each broker, ahead of the application, while there is room. Confined to the loop. */
final class Fetcher {
    /** Enough to hide a round trip from the fastest reader. */
    private static final int PREFETCH_BYTES = 8 << 20;

    /** How often to look for the leader epoch of a committed offset, before its topic counts as created anew. */
    private static final int MAX_WAITS_FOR_EPOCH = 6;

    /** The last version that names topics. */
    private static final int MAX_VERSION = 12;

    private final ClientSettings settings;
    private final ClusterLinks links;
    private final MetadataWatch metadata;
    private final Waiter waiter;
    private final Prefetched prefetched;
    private final ConsumerMetrics metrics;
    private final int budgetBytes;
    private final Alarm alarm;
    private final Set<Node> busy = new HashSet<>();

    /** A broker fills its answer in the order asked, so a feed that got data goes to the back. */
    private final Set<Feed> feeds = new LinkedHashSet<>();

    Fetcher(
            ClientSettings settings,
            ClusterLinks links,
            MetadataWatch metadata,
            Waiter waiter,
            ConsumerMetrics metrics) {
        this.metrics = metrics;
        this.settings = settings;
        this.links = links;
        this.metadata = metadata;
        this.waiter = waiter;
        this.alarm = new Alarm(links.loop().eventLoop(), this::fetch);
        this.budgetBytes = budgetBytes(settings);
        this.prefetched = new Prefetched(budgetBytes, () -> links.loop().execute(this::fetch));
    }

    private static int budgetBytes(ClientSettings settings) {
        int needed = Math.max(
                settings.get(ConsumerKeys.MAX_PARTITION_FETCH_BYTES), settings.get(ConsumerKeys.FETCH_MIN_BYTES));
        return settings.isSet(ConsumerKeys.FETCH_MAX_BYTES)
                ? Math.max(1, settings.get(ConsumerKeys.FETCH_MAX_BYTES))
                : Math.max(PREFETCH_BYTES, needed);
    }

    /** From any thread. */
    Prefetched prefetched() {
        return prefetched;
    }

    /** From any thread. The feeds run until they are cancelled or fail. */
    void start(List<Feed> added) {
        links.loop().execute(() -> {
            feeds.addAll(added);
            fetch();
        });
    }

    Set<String> topics() {
        return feeds.stream()
                .filter(feed -> !feed.isCancelled())
                .map(feed -> feed.partition.topic())
                .collect(Collectors.toSet());
    }

    void fetch() {
        feeds.removeIf(Feed::isCancelled);
        if (!prefetched.hasRoom()) {
            return;
        }
        long nowMs = Deadline.nowMs();
        ClusterLayout layout = metadata.layout();
        Map<Node, Map<TopicPartition, Feed>> toCheck = new HashMap<>();
        Map<Node, Map<TopicPartition, Feed>> toFetch = new HashMap<>();
        for (Feed feed : feeds) {
            PartitionLayout partition = layout.partition(feed.partition);
            if (partition == null || partition.leader() == null) {
                metadata.refresh();
            } else if (isReady(feed, partition, nowMs)) {
                (TruncationCheck.isDue(feed, partition) ? toCheck : toFetch)
                        .computeIfAbsent(feed.route.source(partition), broker -> new LinkedHashMap<>())
                        .put(feed.partition, feed);
            }
        }
        toCheck.forEach((leader, asked) -> occupy(
                leader,
                asked,
                () -> links.send(leader, TruncationCheck.request(asked, layout))
                        .thenAccept(response -> TruncationCheck.read(response, asked, layout, this::onFailure))));
        toFetch.forEach((broker, asked) -> occupy(broker, asked, () -> send(broker, asked, layout)));
    }

    private boolean isReady(Feed feed, PartitionLayout partition, long nowMs) {
        if (feed.inFlight || feed.paused) {
            return false;
        }
        if (nowMs >= feed.retryAtMs && feed.confirmedEpoch > partition.leaderEpoch() && partition.leaderEpoch() >= 0) {
            // A deposed leader would call the offset out of range, and the reset would skip or repeat records.
            if (feed.failures < MAX_WAITS_FOR_EPOCH) {
                retryLater(feed);
            } else {
                feed.confirmedEpoch = partition.leaderEpoch();
            }
        }
        if (nowMs < feed.retryAtMs) {
            alarm.ringBy(feed.retryAtMs);
            return false;
        }
        return true;
    }

    /** Runs the exchange, unless the broker is busy with another. */
    private void occupy(Node broker, Map<TopicPartition, Feed> asked, Supplier<CompletableFuture<Void>> exchange) {
        if (!busy.add(broker)) {
            return;
        }
        asked.values().forEach(feed -> feed.inFlight = true);
        CompletableFuture<Void> answer = exchange.get();
        metadata.expect(broker, answer, settings.get(ConsumerKeys.FETCH_MAX_WAIT_MS));
        answer.whenComplete((ignored, failure) -> {
            busy.remove(broker);
            asked.values().forEach(feed -> feed.inFlight = false);
            if (failure != null) {
                asked.values().forEach(feed -> onFailure(feed, Errors.from(failure)));
            }
            waiter.signal();
            links.loop().execute(this::fetch);
        });
    }

    private CompletableFuture<Void> send(Node broker, Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        FetchRequest request = request(asked, layout);
        long timeoutMs = (long) links.requestTimeoutMs() + request.maxWaitMs();
        long sentMs = Deadline.nowMs();
        return links.link(broker, ClusterLinks.Lane.DATA)
                .call(connection -> connection
                        .send(request, Math.min(MAX_VERSION, connection.version(ApiKey.FETCH)), timeoutMs)
                        .thenAccept(response -> {
                            metrics.onFetch(Deadline.nowMs() - sentMs);
                            read(response, asked, layout);
                        }));
    }

    private FetchRequest request(Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        int partitionMaxBytes = settings.get(ConsumerKeys.MAX_PARTITION_FETCH_BYTES);
        return new FetchRequest()
                .maxWaitMs(settings.get(ConsumerKeys.FETCH_MAX_WAIT_MS))
                .minBytes(settings.get(ConsumerKeys.FETCH_MIN_BYTES))
                .maxBytes(budgetBytes)
                .rackId(settings.find(ConsumerKeys.CLIENT_RACK).orElse(""))
                .isolationLevel(ConsumerKeys.isolationLevel(settings))
                .topics(ByTopic.group(
                        asked.keySet(),
                        partition -> new FetchRequest.Partition()
                                .partition(partition.partition())
                                .currentLeaderEpoch(requireNonNull(layout.partition(partition))
                                        .leaderEpoch())
                                .fetchOffset(requireNonNull(asked.get(partition)).fetchOffset)
                                .partitionMaxBytes(partitionMaxBytes),
                        (topic, partitions) ->
                                new FetchRequest.Topic().topic(topic).partitions(partitions)));
    }

    private void read(FetchResponse response, Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        Errors.check(response.errorCode(), "Fetching");
        for (FetchResponse.Topic topic : response.responses()) {
            for (FetchResponse.Partition answer : topic.partitions()) {
                Feed feed = asked.get(new TopicPartition(topic.topic(), answer.partitionIndex()));
                if (feed != null && !feed.isCancelled()) {
                    read(feed, answer, requireNonNull(layout.partition(feed.partition)));
                }
            }
        }
    }

    private void read(Feed feed, FetchResponse.Partition answer, PartitionLayout partition) {
        if (answer.errorCode() == ErrorCode.OFFSET_OUT_OF_RANGE) {
            onFailure(feed, new OffsetOutOfRangeException(Map.of(feed.partition, feed.fetchOffset)));
        } else if (answer.errorCode() != ErrorCode.NONE) {
            onFailure(feed, Errors.of(answer.errorCode(), feed.partition));
        } else if (answer.preferredReadReplica() >= 0) {
            long expiryMs = Deadline.nowMs()
                    + Deadline.after(settings.get(ClientKeys.METADATA_MAX_AGE_MS))
                            .timeoutMs();
            if (!feed.route.divert(answer.preferredReadReplica(), partition, expiryMs)) {
                retryLater(feed);
            }
        } else {
            try {
                keep(feed, answer, partition.leaderEpoch());
            } catch (RefusedException e) {
                end(
                        feed,
                        Errors.of(
                                e.error(),
                                feed.partition,
                                feed.partition + " at offset " + feed.fetchOffset + ": " + e.getMessage()));
            }
        }
    }

    private void keep(Feed feed, FetchResponse.Partition answer, int leaderEpoch) {
        feed.failures = 0;
        feed.route.onAnswer(Deadline.nowMs());
        feed.endOffset =
                ConsumerKeys.isolationLevel(settings) == 0 ? answer.highWatermark() : answer.lastStableOffset();
        ByteBuf bytes = BufferRecords.bytesOf(answer.records());
        List<RecordBatch> batches = RecordBatch.splitAnyFormat(bytes);
        if (!batches.isEmpty()) {
            RecordBatch last = batches.get(batches.size() - 1);
            boolean old = last.isOlderFormat();
            feed.fetchOffset = Math.max(feed.fetchOffset, old ? new LegacyEntry(last).nextOffset() : last.nextOffset());
            feed.fetchEpoch = old ? -1 : last.leaderEpoch();
            feed.confirmedEpoch = leaderEpoch;
            prefetched.add(new Fetched(
                    feed,
                    bytes.retain(),
                    batches,
                    Objects.requireNonNullElse(answer.abortedTransactions(), List.of())));
            feeds.remove(feed);
            feeds.add(feed);
        }
    }

    /** A follower may only be behind, so nothing that it says is final. */
    private void onFailure(Feed feed, KafkaException cause) {
        if (feed.route.isDiverted()
                || (cause instanceof RetriableException && !(cause instanceof CorruptRecordException))) {
            feed.route.returnToLeader();
            retryLater(feed);
        } else {
            end(feed, cause);
        }
    }

    private void retryLater(Feed feed) {
        feed.retryAtMs = Deadline.nowMs() + links.loop().backoff().afterFailures(++feed.failures);
        metadata.refresh();
    }

    private void end(Feed feed, KafkaException cause) {
        if (feeds.remove(feed)) {
            prefetched.add(new Fetched(feed, cause));
        }
    }
}
