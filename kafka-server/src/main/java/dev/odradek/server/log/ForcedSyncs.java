package dev.odradek.server.log;

import dev.odradek.config.Settings;
import dev.odradek.server.config.TopicKeys;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The syncs that flush.messages and flush.ms ask of one log. They run in the background, and all appends that come
 * during one share the next. Only the records are synced, since recovery rebuilds the rest from them. Thread-safe.
 */
final class ForcedSyncs {
    private static final long NEVER = Long.MAX_VALUE;

    private final LogContents log;
    private final LogFiles files;

    private volatile long maxRecords = NEVER;
    private volatile long maxWaitMs = NEVER;
    private volatile @Nullable CompletableFuture<Void> latest;

    /** The newest segment whose name is known to be durable. */
    private volatile @Nullable Segment named;

    private long unsyncedRecords;
    private boolean latestHasBegun = true;
    private boolean timerSet;

    ForcedSyncs(LogContents log, LogFiles files) {
        this.log = log;
        this.files = files;
    }

    synchronized void configure(Settings topic) {
        maxRecords = topic.get(TopicKeys.FLUSH_MESSAGES);
        maxWaitMs = topic.get(TopicKeys.FLUSH_MS);
        timerSet = false;
    }

    void onAppended(long records) {
        if (maxRecords != NEVER || maxWaitMs != NEVER) {
            count(records);
        }
    }

    /** The sync that flush.messages has writers wait for, or null. */
    @Nullable
    CompletableFuture<Void> awaited() {
        CompletableFuture<Void> sync = maxRecords == NEVER ? null : latest;
        return sync == null || (sync.isDone() && !sync.isCompletedExceptionally()) ? null : sync;
    }

    private synchronized void count(long records) {
        unsyncedRecords += records;
        if (unsyncedRecords >= maxRecords || (latest != null && latest.isCompletedExceptionally())) {
            request();
        } else if (maxWaitMs != NEVER && !timerSet) {
            timerSet = true;
            files.chores().after(maxWaitMs, this::onTimer);
        }
    }

    private synchronized void onTimer() {
        timerSet = false;
        if (unsyncedRecords > 0) {
            request();
        }
    }

    private void request() {
        unsyncedRecords = 0;
        if (latestHasBegun) {
            latestHasBegun = false;
            latest = files.chores().syncAfter(latest, this::sync);
        }
    }

    private void sync() throws IOException {
        synchronized (this) {
            latestHasBegun = true;
        }
        Segments segments = log.segments();
        for (Segment segment : segments.from(files.recoveryPoint())) {
            Disk.sync(segment.file().path());
        }
        if (named != segments.active()) {
            Disk.sync(log.path());
            named = segments.active();
        }
    }
}
