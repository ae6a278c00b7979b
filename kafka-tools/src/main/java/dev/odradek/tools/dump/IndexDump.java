package dev.odradek.tools.dump;

import dev.odradek.record.RecordBatch;
import dev.odradek.server.log.SegmentReader;
import dev.odradek.server.log.StoredFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Prints or checks one .index or .timeindex. */
public final class IndexDump {
    private final DumpOutput output;
    private final Path file;
    private final boolean ofTimes;
    private long lastOffset = -1;
    private long lastTarget = Long.MIN_VALUE;
    private boolean sound = true;

    public IndexDump(DumpOutput output, Path file) {
        this.output = output;
        this.file = file;
        this.ofTimes = StoredFiles.isTimeIndex(file);
    }

    public void checkSanity() throws IOException {
        if (!reportedEmpty()) {
            StoredFiles.readIndex(file, this::checkOrder);
            if (sound) {
                output.line(file + " passed sanity check.");
            }
        }
    }

    /** Compares each entry with the .log beside the index. */
    public void verify(boolean print) throws IOException {
        if (reportedEmpty()) {
            return;
        }
        Path log = StoredFiles.segmentOf(file);
        if (!Files.exists(log)) {
            output.problem(file, "Its .log is not beside it. Only --index-sanity-check does without.");
            return;
        }
        try (SegmentReader segment = new SegmentReader(log)) {
            StoredFiles.readIndex(file, (offset, target) -> {
                if (print) {
                    output.line(describe(offset, target));
                }
                checkOrder(offset, target);
                if (!(ofTimes ? hasTimestamp(segment, offset, target) : leadsTo(segment, offset, (int) target))) {
                    report(offset, target, "does not match the .log");
                }
            });
        }
    }

    private boolean reportedEmpty() throws IOException {
        boolean empty = !ofTimes && Files.size(file) == 0;
        if (empty) {
            output.line(file + " is empty.");
        }
        return empty;
    }

    private void checkOrder(long offset, long target) {
        if (offset < Math.max(lastOffset, StoredFiles.baseOffset(file)) || target <= lastTarget) {
            report(offset, target, "is out of order");
        }
        lastOffset = offset;
        lastTarget = target;
    }

    /** An Apache Kafka follower indexes several batches at once: the first one's position, the last one's offset. */
    private static boolean leadsTo(SegmentReader segment, long offset, int position) throws IOException {
        segment.seek(position);
        RecordBatch batch = firstReaching(segment, offset);
        return batch != null && batch.lastOffset() == offset;
    }

    /** The entries rise, so each search goes on from the batch where the one before ended. */
    private static boolean hasTimestamp(SegmentReader segment, long offset, long timestamp) throws IOException {
        segment.seek(segment.position());
        RecordBatch batch = firstReaching(segment, offset);
        return batch != null && batch.baseOffset() <= offset && batch.maxTimestamp() == timestamp;
    }

    private static @Nullable RecordBatch firstReaching(SegmentReader segment, long offset) throws IOException {
        RecordBatch batch = segment.next();
        while (batch != null && batch.lastOffset() < offset) {
            batch = segment.next();
        }
        return batch;
    }

    private String describe(long offset, long target) {
        return ofTimes ? "timestamp: " + target + " offset: " + offset : "offset: " + offset + " position: " + target;
    }

    /** Once for each file, since one fault tends to spoil all later entries. */
    private void report(long offset, long target, String fault) {
        if (sound) {
            output.problem(
                    file,
                    "The entry '" + describe(offset, target) + "' " + fault
                            + ". Delete the index while its broker is stopped, and it is rebuilt.");
        }
        sound = false;
    }
}
