package dev.odradek.server.log;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads a partition's files from outside a broker. Damage is refused, after whatever could be read before it. */
public final class StoredFiles {
    /** The target is a position in an offset index, and a timestamp in a time index. */
    public interface IndexReader {
        void onEntry(long offset, long target) throws IOException;
    }

    private StoredFiles() {}

    public static long baseOffset(Path file) {
        for (FileKind kind : FileKind.values()) {
            long offset = kind.offsetIn(String.valueOf(file.getFileName()), "");
            if (offset >= 0) {
                return offset;
            }
        }
        throw refusal("Its name must be its base offset in 20 digits, as the broker named it.");
    }

    public static boolean isTimeIndex(Path file) {
        return FileKind.TIME_INDEX.offsetIn(String.valueOf(file.getFileName()), "") >= 0;
    }

    public static Path segmentOf(Path index) {
        return FileKind.LOG.in(index.resolveSibling(""), baseOffset(index));
    }

    /** Stops at the zeros with which Apache Kafka pads the indexes of an active segment. */
    public static void readIndex(Path file, IndexReader reader) throws IOException {
        long baseOffset = baseOffset(file);
        boolean ofTimes = isTimeIndex(file);
        IndexFile index = new IndexFile(file, ofTimes ? Long.BYTES : Integer.BYTES);
        boolean whole = index.load();
        index.readWhile(entry -> {
            if (entry.key() == 0 && entry.value() == 0) {
                return false;
            }
            reader.onEntry(baseOffset + (ofTimes ? entry.value() : entry.key()), ofTimes ? entry.key() : entry.value());
            return true;
        });
        requireWhole(whole);
    }

    public static void readAborts(Path file, Consumer<Abort> reader) throws IOException {
        AbortIndex.scan(file, 0, abort -> {
            if (abort.firstOffset() >= abort.markerOffset() || abort.markerOffset() < baseOffset(file)) {
                throw refusal("It holds the impossible entry " + abort + ".");
            }
            reader.accept(abort);
            return true;
        });
        requireWhole(Files.size(file) % AbortIndex.ENTRY_BYTES == 0);
    }

    public static List<SnapshotEntry> readSnapshot(Path file) throws IOException {
        List<SnapshotEntry> entries = ProducerSnapshot.entries(
                Files.readAllBytes(file), false, Files.getLastModifiedTime(file).toMillis());
        if (entries == null) {
            throw refusal("The snapshot is torn or damaged. A broker rebuilds it from the log.");
        }
        return entries;
    }

    private static void requireWhole(boolean whole) {
        if (!whole) {
            throw refusal("It is torn: it ends inside an entry.");
        }
    }

    private static RefusedException refusal(String problem) {
        return new RefusedException(ErrorCode.CORRUPT_MESSAGE, problem);
    }
}
