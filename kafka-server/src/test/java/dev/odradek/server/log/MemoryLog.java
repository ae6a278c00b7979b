package dev.odradek.server.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A log of numbered records for simulations. It keeps its leader epochs as a real log does. */
public final class MemoryLog {
    /** No two records of one history have the same value. */
    public record Entry(int leaderEpoch, int value) {}

    private final List<Entry> entries = new ArrayList<>();
    private LeaderEpochs epochs = LeaderEpochs.NONE;

    public List<Entry> entries() {
        return Collections.unmodifiableList(entries);
    }

    public int endOffset() {
        return entries.size();
    }

    public void append(Entry entry) {
        beginEpoch(entry.leaderEpoch());
        entries.add(entry);
    }

    public void beginEpoch(int leaderEpoch) {
        epochs = epochs.begin(leaderEpoch, endOffset());
    }

    public int latestEpoch() {
        return epochs.latest();
    }

    public EpochEnd endOfEpoch(int leaderEpoch) {
        return epochs.endOf(leaderEpoch, endOffset());
    }

    public void truncateTo(int offset) {
        entries.subList(offset, endOffset()).clear();
        epochs = epochs.below(offset);
    }
}
