package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A segment's .txnindex: the aborts whose markers it holds, in their order. It exists only if there are any.
 *
 * <pre>
 * for each: version 0 (2), producer id (8), first offset (8), marker's offset (8), stable offset after it (8)
 * </pre>
 */
public final class AbortIndex {
    static final int ENTRY_BYTES = 34;
    private static final int ENTRIES_PER_READ = 256;

    private AbortIndex() {}

    public static List<Abort> read(Path file) throws IOException {
        List<Abort> aborts = new ArrayList<>();
        scan(file, 0, aborts::add);
        return aborts;
    }

    /** Replaces the file, without syncing it. */
    static void write(Path file, List<Abort> aborts) throws IOException {
        Files.deleteIfExists(file);
        append(file, aborts);
    }

    /** Passes on the aborts with markers from an offset on, until {@code wantsMore} says no. Returns its last word. */
    public static boolean scan(Path file, long fromMarkerOffset, Predicate<Abort> wantsMore) throws IOException {
        if (!Files.exists(file)) {
            return true;
        }
        try (FileChannel channel = FileChannel.open(file, READ)) {
            long count = channel.size() / ENTRY_BYTES;
            for (long at = countBelow(channel, fromMarkerOffset); at < count; at += ENTRIES_PER_READ) {
                for (Abort abort : read(channel, at, (int) Math.min(ENTRIES_PER_READ, count - at))) {
                    if (!wantsMore.test(abort)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Overwrites any entries from the first new marker on, so that a failed attempt can be repeated. */
    static void append(Path file, List<Abort> aborts) throws IOException {
        if (aborts.isEmpty()) {
            return;
        }
        ByteBuffer bytes = ByteBuffer.allocate(aborts.size() * ENTRY_BYTES);
        for (Abort abort : aborts) {
            bytes.putShort((short) 0).putLong(abort.producerId()).putLong(abort.firstOffset());
            bytes.putLong(abort.markerOffset()).putLong(abort.stableOffsetAfter());
        }
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            Disk.writeFully(
                    channel, bytes.flip(), countBelow(channel, aborts.get(0).markerOffset()) * ENTRY_BYTES);
        }
    }

    /** Drops the entries with markers from an offset on, and a torn tail. */
    static void cut(Path file, long markerOffset) throws IOException {
        if (Files.exists(file)) {
            try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
                channel.truncate(countBelow(channel, markerOffset) * ENTRY_BYTES);
            }
        }
    }

    private static long countBelow(FileChannel channel, long markerOffset) throws IOException {
        long low = 0;
        long high = channel.size() / ENTRY_BYTES;
        while (low < high) {
            long middle = (low + high) >>> 1;
            Abort abort = read(channel, middle, 1).get(0);
            // A power cut can leave zeros at the end, and no marker lies at its transaction's first offset.
            if (abort.markerOffset() < markerOffset && abort.firstOffset() < abort.markerOffset()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static List<Abort> read(FileChannel channel, long first, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count * ENTRY_BYTES);
        if (!Disk.readFully(channel, bytes, first * ENTRY_BYTES)) {
            throw new IOException("A transaction index was cut while it was read");
        }
        List<Abort> aborts = new ArrayList<>(count);
        for (bytes.rewind(); bytes.hasRemaining(); ) {
            bytes.getShort();
            aborts.add(new Abort(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong()));
        }
        return aborts;
    }
}
