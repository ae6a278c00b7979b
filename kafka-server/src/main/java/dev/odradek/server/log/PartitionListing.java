package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;
import dev.odradek.server.support.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** What a partition's directory holds at start. Taking a listing changes nothing. */
final class PartitionListing {
    /** Apache Kafka's compaction writes a segment as .cleaned, and calls it .swap once it is complete. */
    private static final String CLEANED = ".cleaned";

    private static final String SWAP = ".swap";

    private final Path path;
    private final OpenFiles openFiles;
    private final List<String> names;

    PartitionListing(Path path, OpenFiles openFiles) throws IOException {
        this.path = path;
        this.openFiles = openFiles;
        this.names = Disk.namesIn(path);
    }

    NavigableSet<Long> offsetsOf(FileKind kind) {
        return offsetsOf(kind, "");
    }

    /** Oldest first, and not yet loaded. */
    List<Segment> segments() throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (long baseOffset : offsetsOf(FileKind.LOG)) {
            BasicFileAttributes file =
                    Files.readAttributes(FileKind.LOG.in(path, baseOffset), BasicFileAttributes.class);
            if (file.size() > Integer.MAX_VALUE) {
                throw new StartupException(FileKind.LOG.in(path, baseOffset)
                        + " is over 2 GiB, so it is no segment. Move it out of the log directory.");
            }
            segments.add(new Segment(
                    path,
                    baseOffset,
                    openFiles,
                    (int) file.size(),
                    file.lastModifiedTime().toMillis()));
        }
        return segments;
    }

    /** Deletes what a stop left half done. Returns whether that changed the segments, so that this listing is void. */
    boolean tidy() throws IOException {
        // The swap files of one compaction are valid only together, so a later .cleaned file voids them.
        Long firstUnfinished = offsetsOf(FileKind.LOG, CLEANED).ceiling(0L);
        Set<Long> swaps =
                offsetsOf(FileKind.LOG, SWAP).headSet(firstUnfinished == null ? Long.MAX_VALUE : firstUnfinished);
        for (long baseOffset : swaps) {
            finishSwap(baseOffset);
        }
        for (String name : names) {
            if (name.endsWith(FileKind.DELETED)
                    || name.endsWith(Disk.TEMPORARY)
                    || name.endsWith(CLEANED)
                    || name.endsWith(SWAP)) {
                Disk.deleteTree(path.resolve(name));
            }
        }
        Set<Long> segments = offsetsOf(FileKind.LOG);
        for (FileKind kind : FileKind.INDEXES) {
            for (long offset : offsetsOf(kind)) {
                if (!segments.contains(offset) && !swaps.contains(offset)) {
                    Files.deleteIfExists(kind.in(path, offset));
                }
            }
        }
        return !swaps.isEmpty();
    }

    /** Puts a compacted segment in the place of those that it was made from. */
    private void finishSwap(long baseOffset) throws IOException {
        SegmentFile swap = new SegmentFile(Disk.withEnding(FileKind.LOG.in(path, baseOffset), SWAP), openFiles);
        long lastOffset = baseOffset;
        try (BatchScanner scanner =
                new BatchScanner(swap, (int) Files.size(swap.path()), BatchScanner.LONG_WINDOW_BYTES)) {
            for (RecordBatch batch = scanner.next(); batch != null; batch = scanner.next()) {
                lastOffset = batch.lastOffset();
            }
        } finally {
            swap.retire();
        }
        for (long replaced : offsetsOf(FileKind.LOG).subSet(baseOffset, true, lastOffset, true)) {
            Files.deleteIfExists(FileKind.LOG.in(path, replaced));
            for (FileKind kind : FileKind.INDEXES) {
                Files.deleteIfExists(kind.in(path, replaced));
            }
        }
        for (FileKind kind : List.of(FileKind.TRANSACTION_INDEX, FileKind.LOG)) {
            Path target = kind.in(path, baseOffset);
            if (Files.exists(Disk.withEnding(target, SWAP))) {
                Files.move(Disk.withEnding(target, SWAP), target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private NavigableSet<Long> offsetsOf(FileKind kind, String ending) {
        NavigableSet<Long> offsets = new TreeSet<>();
        for (String name : names) {
            long offset = kind.offsetIn(name, ending);
            if (offset >= 0) {
                offsets.add(offset);
            }
        }
        return offsets;
    }
}
