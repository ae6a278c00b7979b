package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The assigned partitions and where each is read. It belongs to the application's thread, and never waits. */
final class Positions {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConsumer.class);

    /** Where a missing position is to come from. {@code NONE}: only from a seek. */
    enum Source {
        COMMITTED,
        EARLIEST,
        LATEST,
        NONE
    }

    /** Starts to look up offsets; a result is negative if there is none. */
    interface Lookup {
        Map<TopicPartition, CompletableFuture<Long>> start(Source source, List<TopicPartition> partitions);
    }

    private static final class Search {
        final Source source;

        @Nullable
        CompletableFuture<Long> result;

        Search(Source source) {
            this.source = source;
        }
    }

    private final Source first;
    private final Source reset;
    private final Lookup lookup;

    /** Each assigned partition is in one of these two. */
    private final Map<TopicPartition, Feed> known = new LinkedHashMap<>();

    private final Map<TopicPartition, Search> unknown = new LinkedHashMap<>();

    private List<Feed> unstarted = new ArrayList<>();

    Positions(boolean hasGroup, Source reset, Lookup lookup) {
        this.first = hasGroup ? Source.COMMITTED : reset;
        this.reset = reset;
        this.lookup = lookup;
    }

    Set<TopicPartition> assignment() {
        Set<TopicPartition> all = new LinkedHashSet<>(known.keySet());
        all.addAll(unknown.keySet());
        return Collections.unmodifiableSet(all);
    }

    void assign(Set<TopicPartition> partitions) {
        assignment().stream().filter(old -> !partitions.contains(old)).forEach(this::forget);
        partitions.stream()
                .filter(partition -> !isAssigned(partition))
                .forEach(partition -> unknown.put(partition, new Search(first)));
    }

    private boolean isAssigned(TopicPartition partition) {
        return known.containsKey(partition) || unknown.containsKey(partition);
    }

    private void requireAssigned(TopicPartition partition) {
        if (!isAssigned(partition)) {
            throw new IllegalStateException(partition + " is not assigned to this consumer");
        }
    }

    private void forget(TopicPartition partition) {
        requireAssigned(partition);
        Feed feed = known.remove(partition);
        if (feed != null) {
            feed.cancel();
        }
        Search search = unknown.remove(partition);
        if (search != null && search.result != null) {
            search.result.cancel(false);
        }
    }

    Feed seek(TopicPartition partition, long offset) {
        forget(partition);
        Feed feed = new Feed(partition, offset);
        known.put(partition, feed);
        unstarted.add(feed);
        return feed;
    }

    void seek(TopicPartition partition, Source source) {
        forget(partition);
        unknown.put(partition, new Search(source));
    }

    OptionalLong position(TopicPartition partition) {
        requireAssigned(partition);
        Feed feed = known.get(partition);
        return feed == null ? OptionalLong.empty() : OptionalLong.of(feed.position);
    }

    Map<TopicPartition, OffsetAndMetadata> toCommit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>();
        known.forEach((partition, feed) -> offsets.put(partition, new OffsetAndMetadata(feed.position)));
        return offsets;
    }

    /** The feeds that seeks have made since the last call. They wait for a poll, so that only the last seek fetches. */
    List<Feed> takeUnstarted() {
        if (unstarted.isEmpty()) {
            return List.of();
        }
        List<Feed> taken = unstarted;
        unstarted = new ArrayList<>();
        return taken;
    }

    /** See {@link RecordReader.Recovery}. */
    @Nullable
    Feed recover(Feed failed, KafkaException cause) {
        if (cause instanceof OffsetOutOfRangeException && reset != Source.NONE) {
            LOG.warn(
                    "Offset {} is outside the log of {}, so auto.offset.reset applies",
                    failed.position,
                    failed.partition);
            seek(failed.partition, reset);
            return null;
        }
        return seek(failed.partition, failed.position);
    }

    /** Takes in the lookups that have finished and starts those that are needed. */
    void resolve() {
        if (unknown.isEmpty()) {
            return;
        }
        new LinkedHashMap<>(unknown).forEach(this::absorb);
        Map<Source, List<TopicPartition>> needed = new TreeMap<>();
        unknown.forEach((partition, search) -> {
            if (search.result == null) {
                needed.computeIfAbsent(search.source, source -> new ArrayList<>())
                        .add(partition);
            }
        });
        needed.forEach((source, partitions) -> {
            if (source == Source.NONE) {
                throw new NoOffsetForPartitionException(partitions);
            }
            lookup.start(source, partitions)
                    .forEach((partition, result) -> requireNonNull(unknown.get(partition)).result = result);
        });
    }

    private void absorb(TopicPartition partition, Search search) {
        CompletableFuture<Long> result = search.result;
        if (result == null || !result.isDone()) {
            return;
        }
        search.result = null;
        long offset = Waiter.resultOf(result);
        if (offset >= 0) {
            seek(partition, offset);
        } else {
            seek(partition, reset);
        }
    }
}
