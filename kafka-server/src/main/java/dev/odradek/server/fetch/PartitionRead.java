package dev.odradek.server.fetch;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.server.config.TopicKeys;
import dev.odradek.server.log.EpochEnd;
import dev.odradek.server.log.LogSlice;
import dev.odradek.server.log.PartitionLog;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.replication.Leadership;
import dev.odradek.server.replication.Replica;
import dev.odradek.server.replication.Replicas;
import dev.odradek.server.replication.Truncation;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** One look at one cursor: first where it stands against the log, which needs no I/O, and then its records. */
final class PartitionRead {
    private static final int FIRST_VERSION_WITH_BATCHES = 4;
    private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 6;
    private static final int FIRST_VERSION_WITH_ZSTD = 10;

    final Cursor cursor;
    final FetchResponse.Partition answer;

    private final Reader reader;
    private final FetchRequest.Partition position;

    /** Set only if there are records to read. */
    private @Nullable Leadership source;

    /** Taken once, so that a racing append or watermark move cannot widen what this read shows. */
    private long limitOffset;

    private boolean awaitsIsr;
    private LogSlice slice = LogSlice.EMPTY;

    PartitionRead(Cursor cursor, Reader reader, Replicas replicas, MetadataCache metadata) {
        this.cursor = cursor;
        this.reader = reader;
        this.position = cursor.position();
        this.answer = new FetchResponse.Partition().partitionIndex(cursor.key.partition());
        try {
            locate(cursor.attach(replicas, metadata));
        } catch (RefusedException e) {
            fail(e.error());
        }
    }

    private void locate(Replica replica) {
        Leadership leadership = replica.leadership(position.currentLeaderEpoch());
        requireReadableFormat(replica);
        PartitionLog log = replica.log();
        long offset = position.fetchOffset();
        EpochEnd divergence = divergence(log);
        if (offset < log.startOffset() || (divergence == null && offset > log.endOffset())) {
            throw new RefusedException(ErrorCode.OFFSET_OUT_OF_RANGE);
        }
        if (divergence == null && reader.isFollower()) {
            leadership.onFollowerFetch(reader.replicaId(), reader.brokerEpoch(), offset);
            awaitsIsr = !leadership.isInSync(reader.replicaId());
        }
        Leadership.Bounds bounds = leadership.bounds();
        answer.highWatermark(bounds.highWatermark())
                .lastStableOffset(bounds.highWatermark())
                .logStartOffset(log.startOffset());
        limitOffset = bounds.limitFor(reader.isFollower());
        if (divergence != null) {
            answer.divergingEpoch(
                    new FetchResponse.EpochEndOffset().epoch(divergence.epoch()).endOffset(divergence.endOffset()));
        } else if (offset < limitOffset) {
            source = leadership;
        }
    }

    private void requireReadableFormat(Replica replica) {
        if (reader.version() < FIRST_VERSION_WITH_BATCHES) {
            throw new RefusedException(ErrorCode.UNSUPPORTED_VERSION);
        }
        if (reader.version() < FIRST_VERSION_WITH_ZSTD
                && replica.settings().get(TopicKeys.COMPRESSION_TYPE).equals("zstd")) {
            throw new RefusedException(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE);
        }
    }

    private @Nullable EpochEnd divergence(PartitionLog log) {
        if (position.lastFetchedEpoch() < 0) {
            return null;
        }
        EpochEnd end = log.endOfEpoch(position.lastFetchedEpoch());
        if (end.endOffset() < 0) {
            throw new RefusedException(ErrorCode.OFFSET_OUT_OF_RANGE);
        }
        return Truncation.divergence(position.lastFetchedEpoch(), position.fetchOffset(), end);
    }

    /**
     * Reads up to {@code roomBytes}, or one batch of any size if it is the {@code first} data of the response.
     *
     * @return false, with nothing done, if that needs the disk and {@code mayBlock} is not set
     */
    boolean readRecords(int roomBytes, boolean first, boolean mayBlock) {
        int maxBytes = Math.max(0, Math.min(roomBytes, position.partitionMaxBytes()));
        if (source == null || (maxBytes == 0 && !first)) {
            return true;
        }
        try {
            LogSlice found = read(source, maxBytes, first, mayBlock);
            if (found == null) {
                return false;
            }
            slice = found;
            source.requireCurrent();
            answer.records(slice);
        } catch (RefusedException e) {
            fail(e.error());
        } catch (UncheckedIOException e) {
            boolean known = reader.version() >= FIRST_VERSION_WITH_STORAGE_ERROR;
            fail(known ? ErrorCode.KAFKA_STORAGE_ERROR : ErrorCode.NOT_LEADER_OR_FOLLOWER);
        }
        return true;
    }

    private @Nullable LogSlice read(Leadership leadership, int maxBytes, boolean first, boolean mayBlock) {
        PartitionLog log = leadership.log();
        try {
            return mayBlock
                    ? log.read(position.fetchOffset(), limitOffset, maxBytes, first)
                    : log.readRecent(position.fetchOffset(), limitOffset, maxBytes, first);
        } catch (RefusedException e) {
            // A log that is cut under a read looks damaged or too short, and a consumer would give up or reset.
            leadership.requireCurrent();
            throw e;
        }
    }

    private void fail(ErrorCode error) {
        release();
        answer.errorCode(error).highWatermark(-1).lastStableOffset(-1).logStartOffset(-1);
    }

    int sizeInBytes() {
        return slice.sizeInBytes();
    }

    /** Whether the reader must act on this answer before anything else can happen. */
    boolean needsAction() {
        return answer.errorCode() != ErrorCode.NONE || answer.divergingEpoch() != null;
    }

    /** Whether a size limit or the end of a segment cut the records short, so that waiting would add none. */
    boolean leftRecordsBehind() {
        return slice.isCutShort();
    }

    boolean hasNews() {
        return sizeInBytes() > 0 || needsAction() || cursor.wouldLearnFrom(answer);
    }

    /** A follower outside the ISR is never settled, since each of its fetches is a chance to let it in. */
    boolean isSettled() {
        return source == null && !needsAction() && !awaitsIsr;
    }

    void release() {
        slice.release();
        slice = LogSlice.EMPTY;
    }
}
