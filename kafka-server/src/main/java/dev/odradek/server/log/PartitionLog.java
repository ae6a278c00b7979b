package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.config.Settings;
import dev.odradek.record.BatchValidator;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log of one partition.
 *
 * <p>The caller serialises the appends, {@link #beginEpoch}, {@link #truncateTo} and {@link #restartAt}. All else is
 * thread-safe, and the getters and {@link #readRecent} never wait for the disk. Refusals are RefusedException, with
 * NOT_LEADER_OR_FOLLOWER once the log is closed or deleted. An append is refused with KAFKA_STORAGE_ERROR
 * while the disk is full. Disk errors are UncheckedIOException, and they take the log directory offline.
 */
public final class PartitionLog {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionLog.class);

    private final TopicPartition id;

    private final LogContents contents;
    private final LogFiles files;
    private final ForcedSyncs forcedSyncs;
    private final Rewinds rewinds = new Rewinds(this);
    private final LogWrites writes;
    private final Damage damage = new Damage(this);
    private volatile LogDirectory directory;
    private volatile boolean moving;
    private volatile Uuid topicId;
    private volatile LogPolicy policy;
    private volatile boolean configured;
    private volatile Doubt doubt = Doubt.NONE;
    private volatile @Nullable Runnable startOffsetListener;

    /** When the files last changed; -1 while they are as a clean stop left them. */
    private volatile long changedMs = -1;

    PartitionLog(TopicPartition id, Uuid topicId, LogDirectory directory, LogContents contents, LogFiles files) {
        this.id = id;
        this.topicId = topicId;
        this.directory = directory;
        this.contents = contents;
        this.files = files;
        this.forcedSyncs = new ForcedSyncs(contents, files);
        this.writes = new LogWrites(this, contents, files, forcedSyncs, rewinds);
        this.policy = directory.policies().ofPlainTopic();
    }

    public TopicPartition id() {
        return id;
    }

    /** {@link Uuid#ZERO_UUID} if it is unknown. */
    public Uuid topicId() {
        return topicId;
    }

    /** The entry of log.dirs that holds it. */
    public Path logDir() {
        return directory.path();
    }

    /** Until this is called the broker's defaults apply, except that retention deletes nothing. */
    public void configure(Settings topic) {
        policy = directory.policies().of(topic);
        forcedSyncs.configure(topic);
        configured = true;
    }

    /** What the topic demands of a producer's batch. */
    public BatchValidator.Rules rules() {
        return policy.rules();
    }

    /** Sets what runs, on a background thread and under no lock, after retention has moved the start offset. */
    public void onStartOffsetMoved(Runnable listener) {
        startOffsetListener = listener;
    }

    public long startOffset() {
        return contents.startOffset();
    }

    public long endOffset() {
        return contents.endOffset();
    }

    public long highWatermark() {
        return contents.highWatermark();
    }

    /** The value is kept between the start and the end of the log. */
    public void setHighWatermark(long offset) {
        if (offset != highWatermark()) {
            contents.setHighWatermark(offset);
            directory.onOffsetsChanged();
        }
    }

    /** Hides the records below an offset, though none from the high watermark on. Retention frees the space. */
    public void advanceStartOffset(long offset) {
        long allowed = Math.min(offset, highWatermark());
        if (allowed > startOffset()) {
            contents.advanceStartOffset(allowed);
            onChanged(files.chores().nowMs());
            directory.onOffsetsChanged();
        }
    }

    /** Stamps the offset and the epoch into the batch, and writes it unless its producer has sent it before. */
    public Appended appendAsLeader(RecordBatch validated, int leaderEpoch, long nowMs) {
        return writes.appendAsLeader(validated, leaderEpoch, nowMs);
    }

    /** Appends those of the leader's batches that {@link CopiedBatches} lets through. */
    public void appendAsFollower(ByteBuf batches, int currentLeaderEpoch) {
        writes.appendAsFollower(batches, currentLeaderEpoch);
    }

    /** A start after a loss of power would find all below it. */
    public long syncedOffset() {
        return forcedSyncs.syncedOffset();
    }

    /** Syncs the records appended so far, in the background. */
    public CompletableFuture<Void> sync() {
        return forcedSyncs.request();
    }

    /** The sync that flush.messages wants before the appends so far are acknowledged, or null if there is none. */
    public @Nullable CompletableFuture<Void> awaitedSync() {
        return forcedSyncs.awaited();
    }

    /** Null for one that is not remembered, which may begin at any sequence number. */
    public @Nullable ProducerSummary producer(long producerId) {
        return contents.producer(producerId);
    }

    public List<ProducerSummary> producers() {
        return contents.producers();
    }

    /** Every transaction that began below it has ended, and its marker is below the high watermark. */
    public long lastStableOffset() {
        return Math.max(startOffset(), contents.transactions().stableOffset(highWatermark()));
    }

    /** As {@link #abortsOverlapping}, but without I/O. Null if that is not possible. */
    public @Nullable List<Abort> recentAbortsOverlapping(long from, long to) {
        return contents.transactions().recentOverlapping(from, to);
    }

    /** The aborted transactions that may have records from one offset up to another. It blocks. */
    public List<Abort> abortsOverlapping(long from, long to) {
        try {
            return files.abortsOverlapping(from, to);
        } catch (IOException e) {
            throw files.chores().readFailed(e);
        }
    }

    /** Every assigned replica, in sync or not, is known to hold all below it. 0 while that is not known. */
    public long commonOffset() {
        return contents.commonOffset();
    }

    public void setCommonOffset(long offset) {
        contents.setCommonOffset(offset);
    }

    /** Makes the offsets of all logs in this one's log directory durable. It blocks. */
    public void checkpointDirectory() {
        try {
            directory.writeCheckpoints();
        } catch (IOException e) {
            throw files.chores().failed(e);
        }
    }

    public Doubt doubt() {
        return damage.holes().isEmpty() ? doubt : Doubt.LOST_RECORDS;
    }

    /** It is durable after the next {@link #checkpointDirectory}. */
    public void setDoubt(Doubt next) {
        if (next != doubt) {
            doubt = next;
            directory.onOffsetsChanged();
        }
    }

    /** So that no election trusts this log. It blocks. */
    public void markLostRecords() {
        setDoubt(Doubt.LOST_RECORDS);
        checkpointDirectory();
    }

    public Damage damage() {
        return damage;
    }

    /** The latest epochs that have records, each with its first offset, oldest first. */
    public List<EpochStart> latestEpochs(int maxCount) {
        List<EpochStart> starts = contents.epochs().below(endOffset()).starts();
        return starts.subList(Math.max(0, starts.size() - maxCount), starts.size());
    }

    /** Notes that this broker leads from the end of the log on. It touches no file. */
    public void beginEpoch(int leaderEpoch) {
        contents.beginEpoch(leaderEpoch);
    }

    /** -1 if there is none. */
    public int latestEpoch() {
        return contents.epochs().latest();
    }

    /** The greatest epoch up to this one, with its end; {@link EpochEnd#UNKNOWN} beyond the latest. */
    public EpochEnd endOfEpoch(int leaderEpoch) {
        return contents.epochs().endOf(leaderEpoch, endOffset());
    }

    /** -1 if it is unknown. */
    public int epochAt(long offset) {
        return contents.epochs().at(offset);
    }

    /**
     * Removes every batch that reaches {@code offset}, so the log may end below it. That blocks on the disk. From the
     * end offset on it only forgets an epoch without records, and touches no file.
     */
    public void truncateTo(long offset) {
        writes.truncateTo(offset);
    }

    /** Discards the whole log, and goes on from {@code offset}. It blocks on the disk. */
    public void restartAt(long offset) {
        writes.restartAt(offset);
    }

    /** As {@link #read}, but without I/O. Null if that is not possible, and also for an offset outside the log. */
    public @Nullable LogSlice readRecent(long offset, long limitOffset, int maxBytes, boolean atLeastOneBatch) {
        long endOffset = endOffset();
        if (offset < startOffset() || offset > endOffset || damage.soundUpTo(offset) < endOffset) {
            return null;
        }
        long limit = Math.min(limitOffset, endOffset);
        return offset >= limit ? LogSlice.EMPTY : contents.recent().read(offset, limit, maxBytes, atLeastOneBatch);
    }

    /**
     * Whole batches of one segment, from the first that reaches {@code offset} and all below {@code limitOffset}. It
     * blocks until they are in the page cache. The caller releases the slice.
     */
    public LogSlice read(long offset, long limitOffset, int maxBytes, boolean atLeastOneBatch) {
        LogSlice slice = Objects.requireNonNull(LogSearch.run(
                this,
                damage.limitRead(offset, limitOffset),
                () -> new Hole(
                        offset,
                        contents.segments()
                                .upperOffsetOf(contents.segments().from(offset).get(0))),
                log -> log.read(offset, maxBytes, atLeastOneBatch)));
        return damage.unlessOvertaken(slice, offset);
    }

    /** The first record below the limit that is not older than {@code timestamp}. It blocks. */
    public @Nullable TimedOffset offsetForTime(long timestamp, long limitOffset) {
        return damage.allowForHoles(
                LogSearch.run(this, limitOffset, () -> Hole.EVERYTHING, log -> log.offsetForTime(timestamp)));
    }

    /** The first record with the largest timestamp below the limit. It blocks. */
    public @Nullable TimedOffset offsetOfMaxTimestamp(long limitOffset) {
        return LogSearch.run(this, limitOffset, () -> Hole.EVERYTHING, LogSearch::offsetOfMaxTimestamp);
    }

    /** The answer of ListOffsets version 0, greatest first; -1 stands for the latest time and -2 for the earliest. */
    public List<Long> offsetsBefore(long timestamp, int maxCount, long limitOffset) {
        return new LogSearch(contents, limitOffset)
                .offsetsBefore(timestamp, maxCount, files.chores().nowMs());
    }

    LogContents contents() {
        return contents;
    }

    LogFiles files() {
        return files;
    }

    LogDirectory directory() {
        return directory;
    }

    LogPolicy policy() {
        return policy;
    }

    void setMoving(boolean moving) {
        this.moving = moving;
    }

    boolean isMoving() {
        return moving;
    }

    /** So that appends no longer change it. */
    void closeIfActive(Segment segment) throws IOException {
        long nowMs = files.chores().nowMs();
        if (segment == contents.segments().active() && contents.rollIfBegunBy(Long.MAX_VALUE, nowMs)) {
            onChanged(nowMs);
        }
    }

    boolean isHalfRewound() {
        return rewinds.isUnfinished();
    }

    /** The directory has a complete copy of its files. */
    void relocateTo(LogDirectory destination) {
        files.relocateTo(destination.pathOf(id), destination.chores());
        directory = destination;
        onChanged(destination.chores().nowMs());
    }

    /** Null unless the topic is known to be compacted, while a move copies the segments, and while it has holes. */
    LogPolicy.@Nullable Compaction compaction() {
        return configured && !moving && damage.holes().isEmpty() ? policy.compaction() : null;
    }

    /** Only closed segments are compacted, so max.compaction.lag.ms closes the active one even without an append. */
    void rollIfOverdue(long nowMs) throws IOException {
        LogPolicy.Compaction rules = compaction();
        if (rules != null && contents.rollIfBegunBy(nowMs - rules.maxLagMs(), nowMs)) {
            onChanged(nowMs);
        }
    }

    long changedMs() {
        return changedMs;
    }

    void onChanged(long nowMs) {
        changedMs = nowMs;
        directory.busyLogs().add(this);
    }

    /** Durable when it returns, so that no record can be on disk without it. */
    void adoptTopicId(Uuid newId) throws IOException {
        synchronized (files) {
            TopicIdFile.write(contents.path(), newId);
        }
        onTopicIdStored(newId);
    }

    void onTopicIdStored(Uuid newId) {
        topicId = newId;
    }

    void applyRetention(long nowMs) throws IOException {
        if (configured && files.applyRetention(policy, nowMs)) {
            LOG.debug("Retention moved the start of {} to offset {}", id, startOffset());
            onChanged(nowMs);
            directory.onOffsetsChanged();
            Runnable listener = startOffsetListener;
            if (listener != null) {
                listener.run();
            }
        }
    }

    /** Returns what is left to sync, if anything. */
    Optional<UnsyncedFolder> closeCleanly() throws IOException {
        files.close();
        if (rewinds.isUnfinished()) {
            throw new IOException("A truncation of " + id + " is unfinished");
        }
        return changedMs < 0 ? Optional.empty() : Optional.of(files.completeForCleanStart());
    }
}
