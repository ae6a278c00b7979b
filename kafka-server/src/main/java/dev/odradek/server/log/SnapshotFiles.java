package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The producer snapshots in a partition's directory. Its owner serialises the calls. */
final class SnapshotFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotFiles.class);

    /** The full form of the latest snapshot. Apache Kafka ignores a file of this name. */
    private static final String FULL_FORM = "producer-batches";

    private final Path directory;
    private final NavigableSet<Long> offsets;

    SnapshotFiles(Path directory, Collection<Long> offsets) {
        this.directory = directory;
        this.offsets = new TreeSet<>(offsets);
    }

    SnapshotFiles in(Path copy) {
        return new SnapshotFiles(copy, offsets);
    }

    void write(ProducerSnapshot snapshot) throws IOException {
        Disk.replace(
                FileKind.SNAPSHOT.in(directory, snapshot.offset()),
                snapshot.kafkaForm().array());
        offsets.add(snapshot.offset());
        if (snapshot.hasProducers() && snapshot.offset() == offsets.last()) {
            Files.write(directory.resolve(FULL_FORM), snapshot.fullForm().array());
        }
    }

    void syncFrom(long offset) throws IOException {
        Disk.sync(filesFrom(offset));
    }

    List<Path> filesFrom(long offset) {
        return offsets.tailSet(offset, true).stream()
                .map(each -> FileKind.SNAPSHOT.in(directory, each))
                .toList();
    }

    /** Deletes the snapshots beyond the end of the log, and reads the latest sound one of the others. */
    Producers restore(long endOffset) throws IOException {
        deleteIf(offset -> offset > endOffset);
        return latestUpTo(endOffset);
    }

    boolean has(long offset) {
        return offsets.contains(offset);
    }

    /** No producers, from offset 0, if there is no sound snapshot. */
    Producers latestUpTo(long maxOffset) throws IOException {
        while (offsets.floor(maxOffset) != null) {
            long latest = offsets.floor(maxOffset);
            Path file = FileKind.SNAPSHOT.in(directory, latest);
            Producers producers = ProducerSnapshot.decode(
                    latest,
                    Files.readAllBytes(file),
                    Disk.read(directory.resolve(FULL_FORM)),
                    Files.getLastModifiedTime(file).toMillis());
            if (producers != null) {
                return producers;
            }
            LOG.warn("Deleting the damaged snapshot {}; the log holds what it said", file);
            deleteIf(offset -> offset == latest);
        }
        return new Producers(0);
    }

    /** Keeps the latest snapshot, and those from which a truncation could replay one of these segments. */
    void prune(List<Segment> segments) throws IOException {
        Set<Long> wanted = new HashSet<>();
        wanted.add(offsets.floor(Long.MAX_VALUE));
        segments.forEach(segment -> wanted.add(offsets.floor(segment.baseOffset())));
        deleteIf(offset -> !wanted.contains(offset));
    }

    void deleteIf(LongPredicate unwanted) throws IOException {
        for (long offset : List.copyOf(offsets)) {
            if (unwanted.test(offset)) {
                Files.deleteIfExists(FileKind.SNAPSHOT.in(directory, offset));
                offsets.remove(offset);
            }
        }
    }
}
