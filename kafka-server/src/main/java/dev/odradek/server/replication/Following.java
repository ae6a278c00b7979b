package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.server.log.Doubt;
import dev.odradek.server.log.EpochEnd;
import dev.odradek.server.log.PartitionLog;
import dev.odradek.server.metrics.ReplicaMeters.Event;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's time as follower, for one leader epoch: it applies to the log what that leader says. */
final class Following implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Following.class);

    final Replica replica;
    final int leaderEpoch;
    final Upstream upstream;

    /** Belongs to the fetcher's event loop. */
    final FailureStreak failures;

    private final PartitionLog log;
    private final Uuid topicId;
    private volatile boolean ended;
    private volatile long leaderHighWatermark;

    /** Set once the leader has found no divergence, so that our log is a prefix of its own. */
    private volatile boolean matchesLeader;

    /** Set once the leader has shown that it keeps no epochs, as Apache Kafka does while it writes format 0 or 1. */
    private volatile boolean leaderLacksEpochs;

    /** Up to here a log without epochs has been found to hold the leader's bytes. */
    private volatile long comparedOffset;

    /** As far as a follower can tell: at first by the controller's word, then by whether it holds all that is committed. */
    private volatile boolean inSync;

    /** Set while the log is in doubt although the controller lists it in the ISR. */
    private volatile boolean doubtMayEnd;

    /** Set from {@link #readsAhead} to {@link #endReadAhead}, both in one task of the fetcher's event loop. */
    private @Nullable ReadAhead ahead;

    Following(Replica replica, int leaderEpoch, Uuid topicId, Upstream upstream, boolean inIsr) {
        this.topicId = topicId;
        this.inSync = inIsr;
        this.replica = replica;
        this.leaderEpoch = leaderEpoch;
        this.upstream = upstream;
        this.failures = upstream.newFailureStreak();
        this.log = replica.log();
        this.doubtMayEnd = inIsr && log.doubt() != Doubt.NONE;
    }

    TopicPartition id() {
        return log.id();
    }

    /** Zero if the controller named none, even if the log has one: the leader has then not been told it either. */
    Uuid topicId() {
        return topicId;
    }

    @Override
    public PartitionLog log() {
        return log;
    }

    @Override
    public int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public Bounds bounds() {
        requireCurrent();
        return Bounds.of(log, false);
    }

    @Override
    public void requireCurrent() {
        if (ended || !matchesLeader) {
            throw new RefusedException(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        }
    }

    boolean isInSync() {
        return inSync;
    }

    long lag() {
        return Math.max(0, leaderHighWatermark - log.endOffset());
    }

    boolean hasEnded() {
        return ended;
    }

    /** Call under the write lock. */
    void end() {
        ended = true;
        upstream.remove(this);
    }

    FetchRequest.Partition position() {
        FetchRequest.Partition position = new FetchRequest.Partition()
                .partition(id().partition())
                .currentLeaderEpoch(leaderEpoch)
                .fetchOffset(hasUnprovenTail() ? provenOffset() : log.endOffset())
                .lastFetchedEpoch(comparableEpoch())
                .logStartOffset(log.startOffset());
        return ahead == null ? position : position.fetchOffset(ahead.offset()).lastFetchedEpoch(ahead.lastEpoch());
    }

    /** Moves the position past this answer if that is safe. It is not where it lets compaction drop tombstones. */
    boolean readsAhead(FetchResponse.Partition fetched) {
        boolean behind = log.endOffset() < fetched.highWatermark();
        if (behind && matchesLeader && !leaderLacksEpochs && !log.rules().keysRequired()) {
            ahead = ReadAhead.past(fetched);
        }
        return ahead != null;
    }

    /** Reports whether the log has come to where the position said. */
    boolean endReadAhead() {
        boolean arrived = new ReadAhead(log.endOffset(), log.latestEpoch()).equals(ahead);
        ahead = null;
        return arrived;
    }

    private int comparableEpoch() {
        return leaderLacksEpochs ? -1 : log.latestEpoch();
    }

    /**
     * Without epochs only the records below the high watermark are known to be the leader's too. Those above it may
     * have been acknowledged, so they are fetched again and compared instead of being cut unseen.
     */
    boolean hasUnprovenTail() {
        return !matchesLeader && comparableEpoch() < 0 && log.endOffset() > provenOffset();
    }

    private long provenOffset() {
        return Math.max(log.highWatermark(), comparedOffset);
    }

    /** False if the leader has records to compare with the tail, but had no room for them in this answer. */
    boolean canJudgeTailBy(FetchResponse.Partition fetched) {
        return BufferRecords.bytesOf(fetched.records()).isReadable() || fetched.highWatermark() <= provenOffset();
    }

    /** Keeps the tail as far as these entries of the leader bear it out, or cuts it if the first does not. */
    void judgeTail(ByteBuf leaders) {
        write(() -> {
            long from = provenOffset();
            long sharedEnd = SharedEntries.endOf(log, from, leaders);
            if (sharedEnd > from) {
                comparedOffset = sharedEnd;
            } else {
                cutAt(from);
            }
        });
    }

    static @Nullable EpochEnd divergenceIn(FetchResponse.Partition fetched) {
        FetchResponse.EpochEndOffset end = fetched.divergingEpoch();
        return end == null || end.endOffset() < 0 ? null : new EpochEnd(end.epoch(), end.endOffset());
    }

    void append(FetchResponse.Partition fetched) {
        ByteBuf batches = BufferRecords.bytesOf(fetched.records());
        write(() -> {
            try {
                if (batches.isReadable()) {
                    replica.meters().mark(Event.COPIED_IN, batches.readableBytes());
                    log.appendAsFollower(batches, leaderEpoch);
                }
            } finally {
                // Also on a full disk, where the leader's deletions are what makes room.
                adoptOffsets(fetched);
            }
            matchesLeader = true;
            endDoubtIfInSync();
        });
        replica.notifyWatchers(ReplicaWatcher.Change.VISIBLE_RANGE);
    }

    void onListedInIsr() {
        doubtMayEnd = log.doubt() != Doubt.NONE;
        endDoubtIfInSync();
    }

    /** Reaching the high watermark is not enough alone, since that of a new leader may be behind. */
    private void endDoubtIfInSync() {
        if (doubtMayEnd && matchesLeader && log.endOffset() >= leaderHighWatermark) {
            doubtMayEnd = false;
            log.setDoubt(Doubt.NONE);
        }
    }

    private void adoptOffsets(FetchResponse.Partition fetched) {
        leaderHighWatermark = fetched.highWatermark();
        log.setHighWatermark(Math.min(fetched.highWatermark(), log.endOffset()));
        log.setCommonOffset(fetched.commonOffset());
        inSync = log.endOffset() >= fetched.highWatermark();
        long start = Math.min(fetched.logStartOffset(), log.highWatermark());
        if (start > log.startOffset()) {
            log.advanceStartOffset(start);
        }
    }

    /** The high watermark that came with the divergence is not adopted: it may cover records about to be cut. */
    void truncate(EpochEnd divergence) {
        write(() -> cutAt(Truncation.cutOffset(divergence, log::endOfEpoch, log.endOffset())));
    }

    /** The leader has refused our position as out of its range. */
    void moveInto(long leaderStart, long leaderEnd) {
        write(() -> {
            if (hasUnprovenTail()) {
                cutAt(Math.min(leaderEnd, provenOffset()));
            } else if (leaderEnd < log.endOffset()) {
                cutAt(leaderEnd);
            } else if (leaderStart > log.endOffset()) {
                LOG.info("Restarting {} at offset {}: the leader has deleted all that we lack", id(), leaderStart);
                log.restartAt(leaderStart);
            } else if (log.latestEpoch() >= 0) {
                // The offset is in its range, so it is the epoch that it cannot place.
                leaderLacksEpochs = true;
            }
        });
    }

    private void cutAt(long offset) {
        if (offset < log.highWatermark()) {
            LOG.warn(
                    "Cutting {} at offset {}, below its high watermark {}: the leader lacks committed records",
                    id(),
                    offset,
                    log.highWatermark());
        } else if (offset < log.endOffset()) {
            LOG.info("Cutting {} from offset {} to {} to match its leader", id(), log.endOffset(), offset);
        }
        log.truncateTo(offset);
    }

    private void write(Runnable change) {
        synchronized (replica.writeLock) {
            if (!ended) {
                long startedNs = System.nanoTime();
                change.run();
                replica.lane().onWriteFinished(startedNs);
            }
        }
    }
}
