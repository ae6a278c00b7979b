package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.server.coordinator.StateRecord;
import dev.odradek.server.coordinator.Tenure;
import dev.odradek.server.coordinator.VerifiedProducer;
import dev.odradek.server.group.PendingOffsets.Pending;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The offsets of one shard's groups. A commit shows only once it is replicated, so no failover takes one back. */
final class CommittedOffsets {
    /** Keeps a batch of tombstones well under the usual limit on a message's size. */
    private static final int KEY_CHARACTERS_PER_BATCH = 128 * 1024;

    private static final int MAX_TOPIC_CHARACTERS = 249;
    private static final long ERASE_RETRY_MS = 1000;

    private record Commit(Map<TopicPartition, OffsetCommitValue> offsets, boolean transactional) {}

    private final Tenure tenure;
    private final PendingOffsets pending;
    private final Map<String, Map<TopicPartition, OffsetCommitValue>> byGroup = new HashMap<>();

    /** Each group's commits that await replication, oldest first, which is the order of their outcomes. */
    private final Map<String, List<Commit>> underWay = new HashMap<>();

    CommittedOffsets(Tenure tenure) {
        this.tenure = tenure;
        this.pending = new PendingOffsets(tenure.heap()::add);
    }

    /** Follows a record that is in the log and outside any transaction; null removes. */
    void apply(String groupId, TopicPartition partition, @Nullable OffsetCommitValue value) {
        pending.supersede(groupId, partition);
        show(groupId, partition, value);
    }

    /** Follows a record that is in the log as part of a transaction. */
    void hold(Pending offset) {
        pending.add(offset);
    }

    void onMarker(long producerId, boolean commit, long markerOffset) {
        pending.end(producerId, commit, markerOffset)
                .forEach(offset -> show(offset.groupId(), offset.partition(), offset.value()));
    }

    private void show(String groupId, TopicPartition partition, @Nullable OffsetCommitValue value) {
        Map<TopicPartition, OffsetCommitValue> offsets = byGroup.computeIfAbsent(groupId, id -> new HashMap<>());
        int groupsBefore = Integer.signum(offsets.size());
        OffsetCommitValue before = value == null ? offsets.remove(partition) : offsets.put(partition, value);
        tenure.heap()
                .add(Weights.of(partition, value)
                        - Weights.of(partition, before)
                        + (Integer.signum(offsets.size()) - groupsBefore) * Weights.ofEntry(groupId));
        if (offsets.isEmpty()) {
            byGroup.remove(groupId);
        }
    }

    /** Those whose only offsets are in open transactions included. */
    Set<String> groupIds() {
        Set<String> ids = new HashSet<>(byGroup.keySet());
        ids.addAll(pending.groupIds());
        return ids;
    }

    boolean knows(String groupId) {
        return byGroup.containsKey(groupId) || pending.groupIds().contains(groupId);
    }

    Map<TopicPartition, OffsetCommitValue> of(String groupId) {
        return byGroup.getOrDefault(groupId, Map.of());
    }

    private List<Commit> underWay(String groupId) {
        return underWay.getOrDefault(groupId, List.of());
    }

    /** The offsets that no commit under way or open transaction is about to replace. */
    Map<TopicPartition, OffsetCommitValue> settled(String groupId) {
        Map<TopicPartition, OffsetCommitValue> settled = new HashMap<>(of(groupId));
        settled.keySet().removeAll(changing(groupId));
        return settled;
    }

    /** Those with an offset, and those that may be about to get one. */
    Set<TopicPartition> partitionsOf(String groupId) {
        Set<TopicPartition> partitions = changing(groupId);
        partitions.addAll(of(groupId).keySet());
        return partitions;
    }

    private Set<TopicPartition> changing(String groupId) {
        Set<TopicPartition> partitions = new HashSet<>(pending.partitionsOf(groupId));
        underWay(groupId).forEach(commit -> partitions.addAll(commit.offsets().keySet()));
        return partitions;
    }

    /**
     * Takes over {@code offsets}, which must be a map that can change.
     *
     * @param producer null outside a transaction
     */
    void commit(
            String groupId,
            Map<TopicPartition, OffsetCommitValue> offsets,
            @Nullable VerifiedProducer producer,
            Consumer<ErrorCode> then) {
        requireRoomFor(groupId, offsets);
        List<StateRecord> records = new ArrayList<>(offsets.size());
        offsets.forEach((partition, value) -> records.add(GroupRecords.offset(groupId, partition, value)));
        List<Commit> commits = underWay.computeIfAbsent(groupId, id -> new ArrayList<>());
        commits.add(new Commit(offsets, producer != null));
        Consumer<ErrorCode> finish = error -> {
            commits.remove(0);
            if (commits.isEmpty()) {
                underWay.remove(groupId);
            }
            if (error == ErrorCode.NONE) {
                offsets.forEach((partition, value) -> follow(groupId, partition, value, producer));
            }
            then.accept(error == ErrorCode.MESSAGE_TOO_LARGE ? ErrorCode.INVALID_COMMIT_OFFSET_SIZE : error);
        };
        if (producer == null) {
            tenure.append(records, finish);
        } else {
            tenure.appendInTransaction(producer, records, finish);
        }
    }

    /** A commit that only moves offsets always has room. */
    private void requireRoomFor(String groupId, Map<TopicPartition, OffsetCommitValue> offsets) {
        Map<TopicPartition, OffsetCommitValue> known = of(groupId);
        long growth = 0;
        for (Map.Entry<TopicPartition, OffsetCommitValue> offset : offsets.entrySet()) {
            growth += Weights.of(offset.getKey(), offset.getValue())
                    - Weights.of(offset.getKey(), known.get(offset.getKey()));
        }
        if (known.isEmpty()) {
            tenure.heap().requireRoomToAdd(Weights.ofEntry(groupId) + growth);
        } else {
            tenure.heap().requireRoomToGrow(growth);
        }
    }

    private void follow(
            String groupId, TopicPartition partition, OffsetCommitValue value, @Nullable VerifiedProducer producer) {
        if (producer == null) {
            apply(groupId, partition, value);
        } else {
            hold(new Pending(groupId, partition, value, producer.id(), producer.endOffsetBeforeCheck()));
        }
    }

    /** Like a commit, this shows once it is replicated. {@code then} gets the first error, if there was one. */
    void erase(String groupId, Collection<TopicPartition> partitions, Consumer<ErrorCode> then) {
        if (partitions.isEmpty()) {
            then.accept(ErrorCode.NONE);
            return;
        }
        // All batches are appended at once, so that none can come after a later commit.
        List<TopicPartition> all = List.copyOf(partitions);
        List<ErrorCode> errors = new ArrayList<>();
        int perBatch = Math.max(1, KEY_CHARACTERS_PER_BATCH / (groupId.length() + MAX_TOPIC_CHARACTERS));
        for (int from = 0; from < all.size(); from += perBatch) {
            List<TopicPartition> batch = all.subList(from, Math.min(from + perBatch, all.size()));
            boolean last = from + perBatch >= all.size();
            tenure.append(
                    batch.stream()
                            .map(partition -> GroupRecords.offsetTombstone(groupId, partition))
                            .toList(),
                    error -> {
                        if (error == ErrorCode.NONE) {
                            batch.forEach(partition -> apply(groupId, partition, null));
                        } else {
                            errors.add(error);
                        }
                        if (last) {
                            then.accept(errors.isEmpty() ? ErrorCode.NONE : errors.get(0));
                        }
                    });
        }
    }

    /** Hides the offsets at once: whatever becomes of the tombstones, they are wrong for a new topic of that name. */
    void forget(Predicate<TopicPartition> deleted) {
        Set<String> groupIds = groupIds();
        groupIds.addAll(underWay.keySet());
        for (String groupId : groupIds) {
            List<TopicPartition> stale =
                    partitionsOf(groupId).stream().filter(deleted).toList();
            stale.forEach(partition -> apply(groupId, partition, null));
            underWay(groupId).forEach(commit -> stale.forEach(commit.offsets()::remove));
            eraseHidden(groupId, stale);
        }
    }

    /** Tries until it succeeds, or a failover would bring the offsets back. Those committed since are left alone. */
    private void eraseHidden(String groupId, List<TopicPartition> stale) {
        erase(groupId, stale, error -> {
            if (error != ErrorCode.NONE) {
                tenure.setAlarm(new Object(), tenure.nowMs() + ERASE_RETRY_MS, () -> {
                    Set<TopicPartition> renewed = partitionsOf(groupId);
                    eraseHidden(
                            groupId,
                            stale.stream()
                                    .filter(partition -> !renewed.contains(partition))
                                    .toList());
                });
            }
        });
    }

    /** With {@code requireStable}, an offset that a transaction may yet replace is withheld. */
    OffsetListing listing(String groupId, boolean requireStable, Function<String, Uuid> topicIds) {
        Set<TopicPartition> unstable = new HashSet<>();
        if (requireStable) {
            unstable.addAll(pending.partitionsOf(groupId));
            underWay(groupId).stream()
                    .filter(Commit::transactional)
                    .forEach(commit -> unstable.addAll(commit.offsets().keySet()));
        }
        return new OffsetListing(of(groupId), unstable, topicIds);
    }
}
