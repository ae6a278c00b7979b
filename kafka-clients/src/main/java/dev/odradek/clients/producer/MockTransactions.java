package dev.odradek.clients.producer;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ProducerFencedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link MockProducer} holds back until a commit, and what it has committed. Guarded by the mock's monitor. */
final class MockTransactions<R> {
    final List<R> history = new ArrayList<>();
    final List<R> uncommittedRecords = new ArrayList<>();
    final List<Map<String, Map<TopicPartition, OffsetAndMetadata>>> offsetsHistory = new ArrayList<>();
    final Map<String, Map<TopicPartition, OffsetAndMetadata>> uncommittedOffsets = new HashMap<>();
    boolean initialized;
    boolean open;
    boolean committed;
    boolean aborted;
    boolean fenced;
    boolean sentOffsets;
    long commitCount;

    void initialize() {
        require(!initialized, "initTransactions has already been called");
        initialized = true;
    }

    void begin() {
        requireInitialized();
        require(!open, "a transaction is open");
        open = true;
        committed = false;
        aborted = false;
        sentOffsets = false;
    }

    void add(R record) {
        (open ? uncommittedRecords : history).add(record);
    }

    void addOffsets(String groupId, Map<TopicPartition, OffsetAndMetadata> offsets) {
        requireOpen();
        if (!offsets.isEmpty()) {
            uncommittedOffsets.computeIfAbsent(groupId, id -> new HashMap<>()).putAll(offsets);
            sentOffsets = true;
        }
    }

    void end(boolean commit) {
        if (commit) {
            commitCount++;
            history.addAll(uncommittedRecords);
            if (!uncommittedOffsets.isEmpty()) {
                offsetsHistory.add(Map.copyOf(uncommittedOffsets));
            }
        }
        uncommittedRecords.clear();
        uncommittedOffsets.clear();
        open = false;
        committed = commit;
        aborted = !commit;
    }

    void clear() {
        history.clear();
        uncommittedRecords.clear();
        offsetsHistory.clear();
        uncommittedOffsets.clear();
        sentOffsets = false;
    }

    void requireInitialized() {
        require(initialized, "initTransactions has not been called");
    }

    void requireOpen() {
        requireInitialized();
        require(open, "no transaction is open");
    }

    private void require(boolean condition, String otherwise) {
        if (fenced) {
            throw new ProducerFencedException("The producer is fenced");
        }
        if (!condition) {
            throw new IllegalStateException("Not allowed, since " + otherwise);
        }
    }
}
