package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One log on its way to another log directory. One thread at a time drives it. While the log takes no writes, the swap
 * goes through steps between any of which a start finds one whole replica:
 *
 * <ol>
 *   <li>The copy is completed and synced, the destination's checkpoints list it, and it is marked as complete.
 *   <li>The original becomes -delete. Until then a start goes on with the original, and from then on with the copy.
 *   <li>The copy takes the plain name.
 * </ol>
 */
public final class LogMove {
    private static final Logger LOG = LoggerFactory.getLogger(LogMove.class);

    /** The most that is left to be copied while writers wait. */
    private static final long MAX_SWAP_BYTES = 8 << 20;

    private static final int MAX_MISSES = 100;

    private final PartitionLog log;
    private final LogDirectory source;
    private final LogDirectory destination;
    private final FutureFolder folder;
    private final LogCopy copy;

    private int missesInARow;
    private boolean begun;
    private boolean ready;
    private volatile boolean over;

    LogMove(PartitionLog log, FutureFolder folder) {
        this.log = log;
        this.source = log.directory();
        this.destination = folder.directory();
        this.folder = folder;

        log.setMoving(true);
        // From here on no compaction replaces a segment.
        synchronized (log.files()) {
            this.copy = new LogCopy(log, folder.path());
        }
    }

    public TopicPartition id() {
        return log.id();
    }

    LogDirectory destination() {
        return destination;
    }

    boolean isOver() {
        return over;
    }

    DirectoryUsage.Held usage() {
        LogCopy.Progress progress = copy.progress();
        long lag = log.endOffset() - Math.max(progress.offset(), log.startOffset());
        return new DirectoryUsage.Held(id(), progress.bytes(), Math.max(0, lag), true);
    }

    /** Copies up to the buffer's limit, and returns how many bytes that were. */
    public int copySome(ByteBuffer buffer) {
        ready = false;
        attempt(() -> {
            if (!begun) {
                copy.begin();
                begun = true;
            }
            // Filling the disk would stop the writes to the partitions that are there.
            if (!destination.space().hasSpare(buffer.remaining())) {
                giveUp("the disk is full");
                return;
            }
            boolean atEnd = copy.advance(buffer);
            destination.space().take(buffer.position(), false);
            if (atEnd) {
                copy.sync();
                ready = copy.bytesLeft() <= MAX_SWAP_BYTES;
            }
        });
        return buffer.position();
    }

    /** Whether the last {@link #copySome} came so close to the end of the log that {@link #swap} is quick. */
    public boolean isReady() {
        return ready && !over;
    }

    /** Puts the copy in the log's place, unless it has fallen behind again. Appends wait meanwhile, and reads go on. */
    public void swap(ByteBuffer buffer) {
        swap(buffer, Disk::rename);
    }

    void swap(ByteBuffer buffer, Disk.Renamer renamer) {
        ready = false;
        attempt(() -> {
            synchronized (log.files()) {
                synchronized (log.contents()) {
                    if (!log.contents().isClosed() && !log.isHalfRewound() && copy.bytesLeft() <= MAX_SWAP_BYTES) {
                        prepare(buffer);
                        exchange(renamer);
                    }
                }
            }
        });
    }

    private void prepare(ByteBuffer buffer) throws IOException {
        try {
            log.files().writeEverything();
        } catch (IOException e) {
            throw source.chores().failed(e);
        }
        copy.complete(buffer);
        destination.expect(log);
        folder.markComplete();
    }

    private void exchange(Disk.Renamer renamer) throws IOException {
        Path aside = source.path().resolve(DirectoryNames.newDeleted(id()));
        try {
            renamer.rename(source.pathOf(id()), aside);
        } catch (IOException e) {
            throw source.chores().failed(e);
        }
        if (!orLeaveToNextStart(() -> Disk.sync(source.path()))) {
            return;
        }
        try {
            folder.promote(renamer);
        } catch (IOException e) {
            orLeaveToNextStart(() -> {
                renamer.rename(aside, source.pathOf(id()));
                Disk.sync(source.path());
            });
            throw e;
        }
        log.relocateTo(destination);
        destination.adopt(log);
        source.release(log);
        end();
        destination.chores().attempt(folder::settle);
        source.chores().deleteLater(List.of(aside), log.policy().deleteDelayMs());
        LOG.info("Moved {} from {} to {}", id(), source.path(), destination.path());
    }

    /** If the step fails, nobody knows the original's name on disk. Both stay, and the replica goes offline. */
    private boolean orLeaveToNextStart(Chores.Task step) {
        try {
            step.run();
            return true;
        } catch (IOException e) {
            over = true;
            log.files().close();
            source.chores().failure().complete(e);
            return false;
        }
    }

    /** Ends the move if the log has been deleted or a disk has failed. */
    void checkPossible() {
        if (!source.isOnline() || !destination.isOnline()) {
            giveUp((source.isOnline() ? destination : source).path() + " is offline");
        } else if (log.contents().isClosed()) {
            cancel();
        }
    }

    void cancel() {
        if (!over) {
            end();
            destination.chores().attempt(folder::discard);
        }
    }

    private void end() {
        over = true;
        destination.stopExpecting(log);
        log.setMoving(false);
    }

    private void attempt(Chores.Task step) {
        checkPossible();
        try {
            if (!over) {
                step.run();
            }
            missesInARow = 0;
        } catch (SegmentGoneException e) {
            // Retention or a truncation is at work, and has finished once this lock is free.
            synchronized (log.files()) {
                checkPossible();
            }
            if (++missesInARow > MAX_MISSES) {
                giveUp("a segment is missing");
            }
        } catch (IOException e) {
            destination.chores().failed(e);
            giveUp(e.toString());
        } catch (UncheckedIOException e) {
            giveUp(String.valueOf(e.getCause()));
        }
    }

    private void giveUp(String reason) {
        if (!over) {
            LOG.error(
                    "{} stays in {}, since its move to {} failed: {}", id(), source.path(), destination.path(), reason);
            cancel();
        }
    }
}
