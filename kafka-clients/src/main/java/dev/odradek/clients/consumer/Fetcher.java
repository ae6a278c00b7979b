package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.Alarm;
import dev.odradek.clients.internal.ByTopic;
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
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps one fetch under way at each leader, ahead of the application, while there is room. Confined to the loop. */
final class Fetcher {
    /** Enough to hide a round trip from the fastest reader. */
    private static final int PREFETCH_BYTES = 8 << 20;

    /** The last version that names topics. */
    private static final int MAX_VERSION = 12;

    private final ClientSettings settings;
    private final ClusterLinks links;
    private final MetadataWatch metadata;
    private final Waiter waiter;
    private final Prefetched prefetched;
    private final Alarm alarm;
    private final Set<Node> busy = new HashSet<>();

    /** A broker fills its answer in the order asked, so a feed that got data goes to the back. */
    private final Set<Feed> feeds = new LinkedHashSet<>();

    Fetcher(ClientSettings settings, ClusterLinks links, MetadataWatch metadata, Waiter waiter) {
        this.settings = settings;
        this.links = links;
        this.metadata = metadata;
        this.waiter = waiter;
        this.alarm = new Alarm(links.loop().eventLoop(), this::fetch);
        int budgetBytes = Math.max(1, Math.min(PREFETCH_BYTES, settings.get(ConsumerKeys.FETCH_MAX_BYTES)));
        this.prefetched = new Prefetched(budgetBytes, () -> links.loop().execute(this::fetch));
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
        Map<Node, Map<TopicPartition, Feed>> byLeader = new HashMap<>();
        for (Feed feed : feeds) {
            PartitionLayout partition = layout.partition(feed.partition);
            Node leader = partition == null ? null : partition.leader();
            if (leader == null) {
                metadata.refresh();
            } else if (nowMs < feed.pausedUntilMs) {
                alarm.ringBy(feed.pausedUntilMs);
            } else if (!feed.inFlight && !busy.contains(leader)) {
                byLeader.computeIfAbsent(leader, broker -> new LinkedHashMap<>())
                        .put(feed.partition, feed);
            }
        }
        byLeader.forEach((leader, asked) -> send(leader, asked, layout));
    }

    private void send(Node leader, Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        busy.add(leader);
        asked.values().forEach(feed -> feed.inFlight = true);
        FetchRequest request = request(asked, layout);
        long timeoutMs = (long) links.requestTimeoutMs() + request.maxWaitMs();
        links.link(leader, ClusterLinks.Lane.DATA)
                .call(connection -> connection
                        .send(request, Math.min(MAX_VERSION, connection.version(ApiKey.FETCH)), timeoutMs)
                        .thenAccept(response -> read(response, asked)))
                .whenComplete((ignored, failure) -> {
                    busy.remove(leader);
                    asked.values().forEach(feed -> feed.inFlight = false);
                    if (failure != null) {
                        asked.values().forEach(feed -> onFailure(feed, Errors.from(failure)));
                    }
                    waiter.signal();
                    links.loop().execute(this::fetch);
                });
    }

    private FetchRequest request(Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        int partitionMaxBytes = settings.get(ConsumerKeys.MAX_PARTITION_FETCH_BYTES);
        return new FetchRequest()
                .maxWaitMs(settings.get(ConsumerKeys.FETCH_MAX_WAIT_MS))
                .minBytes(settings.get(ConsumerKeys.FETCH_MIN_BYTES))
                .maxBytes(settings.get(ConsumerKeys.FETCH_MAX_BYTES))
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

    private void read(FetchResponse response, Map<TopicPartition, Feed> asked) {
        Errors.check(response.errorCode(), "Fetching");
        for (FetchResponse.Topic topic : response.responses()) {
            for (FetchResponse.Partition answer : topic.partitions()) {
                Feed feed = asked.get(new TopicPartition(topic.topic(), answer.partitionIndex()));
                if (feed != null && !feed.isCancelled()) {
                    read(feed, answer);
                }
            }
        }
    }

    private void read(Feed feed, FetchResponse.Partition answer) {
        if (answer.errorCode() == ErrorCode.OFFSET_OUT_OF_RANGE) {
            end(feed, new OffsetOutOfRangeException(Map.of(feed.partition, feed.fetchOffset)));
        } else if (answer.errorCode() != ErrorCode.NONE) {
            onFailure(feed, Errors.of(answer.errorCode(), feed.partition));
        } else {
            try {
                keep(feed, answer);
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

    private void keep(Feed feed, FetchResponse.Partition answer) {
        feed.failures = 0;
        ByteBuf bytes = BufferRecords.bytesOf(answer.records());
        List<RecordBatch> batches = RecordBatch.split(bytes);
        if (!batches.isEmpty()) {
            feed.fetchOffset =
                    Math.max(feed.fetchOffset, batches.get(batches.size() - 1).nextOffset());
            prefetched.add(new Fetched(
                    feed,
                    bytes.retain(),
                    batches,
                    Objects.requireNonNullElse(answer.abortedTransactions(), List.of())));
            feeds.remove(feed);
            feeds.add(feed);
        }
    }

    private void onFailure(Feed feed, KafkaException cause) {
        if (cause instanceof RetriableException && !(cause instanceof CorruptRecordException)) {
            feed.pausedUntilMs = Deadline.nowMs() + links.loop().backoff().afterFailures(++feed.failures);
            metadata.refresh();
        } else {
            end(feed, cause);
        }
    }

    private void end(Feed feed, KafkaException cause) {
        if (feeds.remove(feed)) {
            prefetched.add(new Fetched(feed, cause));
        }
    }
}
