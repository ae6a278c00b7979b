package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> start(
                Source source, List<TopicPartition> partitions);
    }

    private static final class Search {
        final Source source;

        @Nullable
        CompletableFuture<OffsetLookup.Found> result;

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

    private final Set<TopicPartition> paused = new HashSet<>();
    private final Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> endLookups = new HashMap<>();

    /** For metrics, which any thread may read. */
    private volatile int assignedCount;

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
        unassign(assignment().stream().filter(old -> !partitions.contains(old)).toList());
        partitions.stream()
                .filter(partition -> !isAssigned(partition))
                .forEach(partition -> unknown.put(partition, new Search(first)));
        assignedCount = partitions.size();
    }

    void unassign(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            if (isAssigned(partition)) {
                forget(partition);
                paused.remove(partition);
                Optional.ofNullable(endLookups.remove(partition)).ifPresent(lookup -> lookup.cancel(false));
            }
        }
        assignedCount = known.size() + unknown.size();
    }

    /** From any thread. */
    int assignedCount() {
        return assignedCount;
    }

    Set<TopicPartition> paused() {
        return Set.copyOf(paused);
    }

    void setPaused(Collection<TopicPartition> partitions, boolean pause) {
        partitions.forEach(this::requireAssigned);
        for (TopicPartition partition : partitions) {
            if (pause) {
                paused.add(partition);
            } else {
                paused.remove(partition);
            }
            Feed feed = known.get(partition);
            if (feed != null) {
                feed.paused = pause;
            }
        }
    }

    /** Fetches tell where a log ends. Until one has, this asks the leader, for the sake of a later call. */
    OptionalLong lag(TopicPartition partition) {
        requireAssigned(partition);
        Feed feed = known.get(partition);
        if (feed == null) {
            return OptionalLong.empty();
        }
        if (feed.endOffset < 0 && !endLookups.containsKey(partition)) {
            endLookups.putAll(lookup.start(Source.LATEST, List.of(partition)));
        }
        CompletableFuture<OffsetLookup.Found> end = endLookups.get(partition);
        if (end != null && end.isDone()) {
            endLookups.remove(partition);
            feed.endOffset = Math.max(feed.endOffset, Waiter.resultOf(end).offset());
        }
        return feed.lag();
    }

    private boolean isAssigned(TopicPartition partition) {
        return known.containsKey(partition) || unknown.containsKey(partition);
    }

    void requireAssigned(TopicPartition partition) {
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

    /** With the leader epoch of the record before the offset, the log is first checked for truncation. */
    Feed seek(TopicPartition partition, long offset, Optional<Integer> leaderEpoch) {
        Feed earlier = known.get(partition);
        forget(partition);
        Feed feed = new Feed(partition, offset, leaderEpoch.orElse(-1));
        feed.paused = paused.contains(partition);
        if (earlier != null) {
            feed.endOffset = earlier.endOffset;
            feed.route = earlier.route;
        }
        known.put(partition, feed);
        unstarted.add(feed);
        return feed;
    }

    private void seek(TopicPartition partition, Source source) {
        forget(partition);
        unknown.put(partition, new Search(source));
    }

    /** No partitions means all. */
    void seekAll(Collection<TopicPartition> partitions, Source source) {
        (partitions.isEmpty() ? assignment() : partitions).forEach(partition -> seek(partition, source));
    }

    OptionalLong position(TopicPartition partition) {
        requireAssigned(partition);
        Feed feed = known.get(partition);
        return feed == null ? OptionalLong.empty() : OptionalLong.of(feed.position);
    }

    Map<TopicPartition, OffsetAndMetadata> toCommit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>();
        known.forEach((partition, feed) -> offsets.put(partition, feed.reached()));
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

    /** Drops what the feed has fetched ahead. */
    Feed restart(Feed feed) {
        return seek(feed.partition, feed.position, Feed.epochIfKnown(feed.positionEpoch));
    }

    /** For a feed that cannot go on. Gives the feed that will try again, or null if the failure is dealt with. */
    @Nullable
    Feed recover(Feed failed, KafkaException cause) {
        if (cause instanceof LogTruncationException truncation && reset != Source.NONE) {
            OffsetAndMetadata divergence =
                    requireNonNull(truncation.divergentOffsets().get(failed.partition));
            LOG.warn(
                    "The log of {} was truncated below offset {}, so reading goes back to {}",
                    failed.partition,
                    failed.position,
                    divergence.offset());
            seek(failed.partition, divergence.offset(), divergence.leaderEpoch());
            return null;
        }
        if (cause instanceof OffsetOutOfRangeException && reset != Source.NONE) {
            LOG.warn(
                    "Offset {} is outside the log of {}, so auto.offset.reset applies",
                    failed.position,
                    failed.partition);
            seek(failed.partition, reset);
            return null;
        }
        return restart(failed);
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
        CompletableFuture<OffsetLookup.Found> result = search.result;
        if (result == null || !result.isDone()) {
            return;
        }
        search.result = null;
        OffsetLookup.Found found = Waiter.resultOf(result);
        if (found.offset() >= 0) {
            seek(partition, found.offset(), search.source == Source.COMMITTED ? found.leaderEpoch() : Optional.empty());
        } else {
            seek(partition, reset);
        }
    }
}
