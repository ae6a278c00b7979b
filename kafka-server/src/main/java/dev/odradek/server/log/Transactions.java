package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What readers need to know of a log's transactions: how far all are settled, and which were aborted. The latest
 * aborts are kept in memory, so that neither an append nor a read near the end touches a file. The monitor is never
 * held across I/O; the calls that use files are serialised by the lock of the {@link LogFiles}.
 */
final class Transactions {
    static final long NONE_OPEN = Long.MAX_VALUE;

    private static final int KEPT_ABORTS = 256;

    /** A transaction whose marker has just been appended. {@code abort} is null for a commit. */
    record Ending(
            long firstOffset, long markerOffset, @Nullable Abort abort) {}

    /** An outcome counts only once its marker is replicated, or the stable offset could go back at a failover. */
    private final Deque<Ending> unreplicated = new ArrayDeque<>(0);

    private final Deque<Abort> recentAborts = new ArrayDeque<>(0);
    private long firstOpenOffset;

    /** {@link #recentAborts} has every abort with a marker from here on, and the files have all before. */
    private long recentFrom;

    private long writtenUpTo;

    Transactions(long firstOpenOffset, long endOffset) {
        this.firstOpenOffset = firstOpenOffset;
        this.recentFrom = endOffset;
        this.writtenUpTo = endOffset;
    }

    synchronized void onAppended(long nowFirstOpen, @Nullable Ending ending, long highWatermark) {
        firstOpenOffset = nowFirstOpen;
        if (ending != null) {
            forgetReplicated(highWatermark);
            unreplicated.add(ending);
            if (ending.abort != null) {
                recentAborts.add(ending.abort);
            }
        }
    }

    /** The log now ends at {@code endOffset}, and its files have been cut to match. */
    synchronized void onRewound(long nowFirstOpen, long endOffset) {
        firstOpenOffset = nowFirstOpen;
        unreplicated.removeIf(ending -> ending.markerOffset >= endOffset);
        recentAborts.removeIf(abort -> abort.markerOffset() >= endOffset);
        recentFrom = Math.min(recentFrom, endOffset);
        writtenUpTo = Math.min(writtenUpTo, endOffset);
    }

    /** Forgets the aborts below an offset, which must have been written, so that compaction can remove them. */
    synchronized void leaveToFiles(long offset) {
        recentAborts.removeIf(abort -> abort.markerOffset() < offset);
        recentFrom = Math.max(recentFrom, offset);
    }

    synchronized long stableOffset(long highWatermark) {
        long stable = Math.min(highWatermark, firstOpenOffset);
        if (!unreplicated.isEmpty()) {
            forgetReplicated(highWatermark);
            for (Ending ending : unreplicated) {
                stable = Math.min(stable, ending.firstOffset);
            }
        }
        return stable;
    }

    private void forgetReplicated(long highWatermark) {
        while (!unreplicated.isEmpty() && unreplicated.element().markerOffset < highWatermark) {
            unreplicated.remove();
        }
    }

    /** Null if the files have to be asked. */
    synchronized @Nullable List<Abort> recentOverlapping(long from, long to) {
        if (from < recentFrom) {
            return null;
        }
        return recentAborts.isEmpty()
                ? List.of()
                : recentAborts.stream().filter(it -> it.overlaps(from, to)).toList();
    }

    List<Abort> overlapping(Segments segments, long from, long to) throws IOException {
        long filesEnd;
        List<Abort> recent;
        synchronized (this) {
            filesEnd = recentFrom;
            recent = recentAborts.stream().filter(it -> it.overlaps(from, to)).toList();
        }
        List<Abort> found = new ArrayList<>();
        for (Segment segment : from < filesEnd ? segments.from(from) : List.<Segment>of()) {
            boolean more = AbortIndex.scan(segment.abortsFile(), from, abort -> {
                if (abort.markerOffset() < filesEnd && abort.overlaps(from, to)) {
                    found.add(abort);
                }
                return abort.markerOffset() < filesEnd && abort.stableOffsetAfter() < to;
            });
            if (!more) {
                break;
            }
        }
        found.addAll(recent);
        return found;
    }

    /** Moves the new aborts to their files, without syncing. */
    void writeAborts(LogContents log) throws IOException {
        List<Abort> unwritten;
        synchronized (this) {
            if (recentAborts.isEmpty() || recentAborts.getLast().markerOffset() < writtenUpTo) {
                return;
            }
            unwritten = recentAborts.stream()
                    .filter(abort -> abort.markerOffset() >= writtenUpTo)
                    .toList();
        }
        write(log.segments(), unwritten);
        synchronized (this) {
            writtenUpTo = unwritten.get(unwritten.size() - 1).markerOffset() + 1;
            while (recentAborts.size() > KEPT_ABORTS && recentAborts.element().markerOffset() < writtenUpTo) {
                recentFrom = recentAborts.remove().markerOffset() + 1;
            }
        }
    }

    /** Brings the producers of a snapshot up to the end of the log, and writes anew the aborts that it meets. */
    static Producers recover(Segments segments, Producers producers) throws IOException {
        long from = producers.settledOffset();
        List<Abort> aborts = new ArrayList<>();
        segments.replayOnto(producers, aborts::add);
        // Even with nothing to replay: a power cut can keep an entry and lose all the records after the snapshot.
        for (Segment segment : segments.from(from)) {
            AbortIndex.cut(segment.abortsFile(), from);
        }
        for (Path written : write(segments, aborts)) {
            // It may belong to a segment that has been synced already.
            Disk.sync(written);
        }
        return producers;
    }

    private static List<Path> write(Segments segments, List<Abort> aborts) throws IOException {
        var bySegment = aborts.stream()
                .filter(abort -> abort.markerOffset() >= segments.first().baseOffset())
                .collect(Collectors.groupingBy(
                        abort -> segments.numberOf(abort.markerOffset()), TreeMap::new, Collectors.toList()));
        List<Path> files = new ArrayList<>();
        for (var entry : bySegment.entrySet()) {
            Path file = segments.all().get(entry.getKey()).abortsFile();
            AbortIndex.append(file, entry.getValue());
            files.add(file);
        }
        return files;
    }
}
