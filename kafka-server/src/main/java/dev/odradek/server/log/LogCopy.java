package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.odradek.common.Uuid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Copies the files of a live log byte for byte, oldest segment first. One thread uses it. An IOException is the fault
 * of the copy's disk and an UncheckedIOException that of the log's. After a SegmentGoneException it can go on.
 */
final class LogCopy {
    /** The offset is estimated from the bytes. */
    record Progress(long bytes, long offset) {}

    /** The copy of one segment. A finished one is synced, with its indexes, and has the original's time. */
    private static final class Part {
        final Segment source;
        final int truncations;
        int bytes;
        boolean finished;

        Part(Segment source) {
            this.source = source;
            this.truncations = source.truncations();
        }
    }

    private final PartitionLog log;
    private final Path home;
    private final Path folder;

    /** Of the log's first segments. All but the last are finished. */
    private final Deque<Part> parts = new ArrayDeque<>();

    private Segments segments;
    private long copiedBytes;
    private volatile Progress progress = new Progress(0, 0);

    LogCopy(PartitionLog log, Path folder) {
        this.log = log;
        this.home = log.contents().path();
        this.folder = folder;
        this.segments = log.contents().segments();
    }

    Progress progress() {
        return progress;
    }

    /** Keeps the segments that an earlier run finished, known by their size and time, and deletes all else. */
    void begin() throws IOException {
        for (Segment segment : segments.all().subList(0, segments.all().size() - 1)) {
            Part part = new Part(segment);
            Path copy = copyOf(segment);
            if (!Files.exists(copy)
                    || Files.size(copy) != segment.size()
                    || copy.toFile().lastModified()
                            != segment.file().path().toFile().lastModified()) {
                break;
            }
            part.bytes = segment.size();
            part.finished = true;
            parts.add(part);
            copiedBytes += part.bytes;
        }
        deleteAllBut(finishedNames());
        if (!log.topicId().equals(Uuid.ZERO_UUID)) {
            TopicIdFile.write(folder, log.topicId());
        }
    }

    /** Copies up to the buffer's limit, and returns whether that reached the end of the log. */
    boolean advance(ByteBuffer buffer) throws IOException {
        Part part = nextPart();
        boolean closed = part.source != segments.active();
        int size = part.source.size();
        append(part, buffer.limit(Math.max(0, Math.min(buffer.limit(), size - part.bytes))));
        if (closed && part.bytes == size) {
            finish(part);
        }
        long offsets = (closed ? part.source.nextOffset() : log.endOffset()) - part.source.baseOffset();
        double share = size == 0 ? 1 : (double) part.bytes / size;
        progress = new Progress(copiedBytes, part.source.baseOffset() + (long) (share * (double) offsets));
        return !closed && part.bytes == size;
    }

    void sync() throws IOException {
        Disk.sync(copyOf(parts.getLast().source));
    }

    long bytesLeft() throws IOException {
        dropOutdatedParts();
        return CleaningPlan.bytesOf(segments.all()) - copiedBytes;
    }

    /** Copies and syncs all the rest, while the caller keeps the log from changing and has written its files. */
    void complete(ByteBuffer buffer) throws IOException {
        boolean atEnd = false;
        while (!atEnd) {
            atEnd = advance(buffer.clear());
        }

        Set<String> finished = finishedNames();
        Set<String> wanted = new HashSet<>();
        for (String name : fromSource(() -> Disk.namesIn(home))) {
            if (FileKind.isLeftOver(name) || name.equals(FutureFolder.COMPLETE)) {
                continue;
            }
            wanted.add(name);
            boolean there = name.equals(nameOf(FileKind.LOG, segments.active()))
                    || (finished.contains(name) && Files.exists(folder.resolve(name)));
            if (!there) {
                copySmallFile(name);
            }
        }
        deleteAllBut(wanted);
        keepTimeOf(segments.active());
    }

    private Part nextPart() throws IOException {
        dropOutdatedParts();
        if (parts.isEmpty() || parts.getLast().finished) {
            parts.add(new Part(segments.all().get(parts.size())));
        }
        return parts.getLast();
    }

    /** Retention takes segments from the front, and a truncation changes those at the back. */
    private void dropOutdatedParts() throws IOException {
        segments = log.contents().segments();
        while (!parts.isEmpty() && parts.getFirst().source != segments.first()) {
            delete(parts.removeFirst());
        }
        while (!parts.isEmpty() && !isCurrent(parts.getLast(), parts.size() - 1)) {
            delete(parts.removeLast());
        }
    }

    private boolean isCurrent(Part part, int number) {
        int usable = segments.all().size() - (part.finished ? 1 : 0);
        return number < usable
                && segments.all().get(number) == part.source
                && part.source.truncations() == part.truncations;
    }

    private void append(Part part, ByteBuffer buffer) throws IOException {
        if (!fromSource(() -> part.source.read(buffer, part.bytes))) {
            throw new SegmentGoneException();
        }
        try (FileChannel copy = FileChannel.open(copyOf(part.source), CREATE, WRITE)) {
            Disk.writeFully(copy, buffer.flip(), part.bytes);
        }
        part.bytes += buffer.limit();
        copiedBytes += buffer.limit();
    }

    private void finish(Part part) throws IOException {
        fromSource(() -> {
            log.files().writeBacklog(false);
            return true;
        });
        for (FileKind kind : FileKind.values()) {
            if (kind != FileKind.LOG) {
                copySmallFile(nameOf(kind, part.source));
            }
        }
        Disk.sync(folder);
        keepTimeOf(part.source);
        part.finished = true;
    }

    /** Retention goes by this time. It is set last and after the sync, so that it also vouches for the files. */
    private void keepTimeOf(Segment segment) throws IOException {
        Disk.sync(copyOf(segment));
        Files.setLastModifiedTime(
                copyOf(segment),
                fromSource(() -> Files.getLastModifiedTime(segment.file().path())));
    }

    private void copySmallFile(String name) throws IOException {
        Path original = home.resolve(name);
        if (Files.isRegularFile(original)) {
            Disk.sync(Files.write(folder.resolve(name), fromSource(() -> Files.readAllBytes(original))));
        }
    }

    private void delete(Part part) throws IOException {
        copiedBytes -= part.bytes;
        for (FileKind kind : FileKind.values()) {
            Files.deleteIfExists(kind.in(folder, part.source.baseOffset()));
        }
    }

    private void deleteAllBut(Set<String> wanted) throws IOException {
        for (String name : Disk.namesIn(folder)) {
            if (!wanted.contains(name)) {
                Disk.deleteTree(folder.resolve(name));
            }
        }
    }

    private Set<String> finishedNames() {
        Set<String> names = new HashSet<>();
        for (Part part : parts) {
            if (part.finished) {
                List.of(FileKind.values()).forEach(kind -> names.add(nameOf(kind, part.source)));
            }
        }
        return names;
    }

    private Path copyOf(Segment segment) {
        return FileKind.LOG.in(folder, segment.baseOffset());
    }

    private String nameOf(FileKind kind, Segment segment) {
        return String.valueOf(kind.in(folder, segment.baseOffset()).getFileName());
    }

    private interface Read<T> {
        T get() throws IOException;
    }

    private static <T> T fromSource(Read<T> read) throws SegmentGoneException {
        try {
            return read.get();
        } catch (SegmentGoneException | NoSuchFileException e) {
            throw new SegmentGoneException();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
