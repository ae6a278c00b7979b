package dev.odradek.tools.dump;

import dev.odradek.record.RecordBatch;
import dev.odradek.server.log.SnapshotEntry;
import dev.odradek.server.log.StoredFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Prints one .txnindex or .snapshot. */
public record StateDump(DumpOutput output, Path file) {
    public void printAborts() throws IOException {
        StoredFiles.readAborts(
                file,
                abort -> output.line("version: 0 producerId: " + abort.producerId()
                        + " firstOffset: " + abort.firstOffset()
                        + " lastOffset: " + abort.markerOffset()
                        + " lastStableOffset: " + abort.stableOffsetAfter()));
    }

    public void printProducers() throws IOException {
        for (SnapshotEntry entry : StoredFiles.readSnapshot(file)) {
            long openedAt = entry.transactionStartOffset();
            output.line("producerId: " + entry.producerId()
                    + " producerEpoch: " + entry.epoch()
                    + " coordinatorEpoch: " + entry.coordinatorEpoch()
                    + " currentTxnFirstOffset: " + (openedAt < 0 ? OptionalLong.empty() : OptionalLong.of(openedAt))
                    + " lastTimestamp: " + entry.timestamp()
                    + " " + (entry.lastOffset() < 0 ? "" : lastBatch(entry)));
        }
    }

    private static String lastBatch(SnapshotEntry entry) {
        return "firstSequence: " + RecordBatch.sequenceAfter(entry.lastSequence(), -entry.offsetDelta())
                + " lastSequence: " + entry.lastSequence()
                + " lastOffset: " + entry.lastOffset()
                + " offsetDelta: " + entry.offsetDelta()
                + " timestamp: " + entry.timestamp();
    }
}
