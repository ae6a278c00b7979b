package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where each leader epoch begins in a log. Immutable; both epochs and offsets rise strictly. */
record LeaderEpochs(List<EpochStart> starts) {
    static final LeaderEpochs NONE = new LeaderEpochs(List.of());

    private static final Logger LOG = LoggerFactory.getLogger(LeaderEpochs.class);
    private static final String FILE = "leader-epoch-checkpoint";

    /** A missing or damaged checkpoint gives none, and the log then has to be read. */
    static LeaderEpochs read(PartitionListing listing, Path directory) throws IOException {
        if (!listing.has(FILE)) {
            return NONE;
        }
        LeaderEpochs epochs = NONE;
        try {
            for (String[] row : CheckpointFile.read(directory.resolve(FILE), 2)) {
                epochs = epochs.begin(Integer.parseInt(row[0]), Long.parseLong(row[1]));
            }
            return epochs;
        } catch (IllegalArgumentException e) {
            LOG.warn("Rebuilding the damaged {}: {}", directory.resolve(FILE), e.getMessage());
            return NONE;
        }
    }

    void write(Path directory) throws IOException {
        CheckpointFile.write(directory.resolve(FILE), lines());
    }

    void writeTo(UnsyncedFolder folder) throws IOException {
        folder.replace(FILE, CheckpointFile.textOf(lines()));
    }

    private List<String> lines() {
        return starts.stream()
                .map(start -> start.epoch() + " " + start.offset())
                .toList();
    }

    /** -1 if there is none. */
    int latest() {
        return starts.isEmpty() ? -1 : starts.get(starts.size() - 1).epoch();
    }

    /** Drops whatever contradicts the new entry, such as earlier epochs in which nothing was written. */
    LeaderEpochs begin(int epoch, long offset) {
        if (epoch < 0 || epoch == latest()) {
            return this;
        }
        List<EpochStart> kept = new ArrayList<>(starts);
        kept.removeIf(start -> start.epoch() >= epoch || start.offset() >= offset);
        kept.add(new EpochStart(epoch, offset));
        return new LeaderEpochs(List.copyOf(kept));
    }

    /** An entry of format 0 or 1 has no epoch, and those before it cannot vouch for it, so it ends them all. */
    LeaderEpochs after(RecordBatch batch, long startOffset) {
        return batch.isStandIn() ? NONE : begin(batch.leaderEpoch(), Math.max(batch.baseOffset(), startOffset));
    }

    /** The epochs that begin below an offset. */
    LeaderEpochs below(long offset) {
        return new LeaderEpochs(starts.subList(0, countBelow(offset)));
    }

    /** For a log that starts at {@code offset}. */
    LeaderEpochs from(long offset) {
        int first = countBelow(offset + 1) - 1;
        if (first < 0) {
            return this;
        }
        List<EpochStart> kept = new ArrayList<>(starts.subList(first, starts.size()));
        kept.set(0, new EpochStart(starts.get(first).epoch(), offset));
        return new LeaderEpochs(List.copyOf(kept));
    }

    /** -1 before the first epoch. */
    int at(long offset) {
        int count = countBelow(offset + 1);
        return count == 0 ? -1 : starts.get(count - 1).epoch();
    }

    /** The greatest epoch up to the one asked for, and where the next began. One before all ends where they begin. */
    EpochEnd endOf(int epoch, long logEndOffset) {
        if (epoch < 0 || epoch > latest()) {
            return EpochEnd.UNKNOWN;
        }
        long end = logEndOffset;
        for (int i = starts.size() - 1; i >= 0; i--) {
            if (starts.get(i).epoch() <= epoch) {
                return new EpochEnd(starts.get(i).epoch(), end);
            }
            end = starts.get(i).offset();
        }
        return new EpochEnd(epoch, end);
    }

    private int countBelow(long offset) {
        int count = starts.size();
        while (count > 0 && starts.get(count - 1).offset() >= offset) {
            count--;
        }
        return count;
    }
}
