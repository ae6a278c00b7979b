package dev.odradek.record;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a copy of a batch without some of its records. The copy spans the same offsets and sequence numbers, and is
 * valid until the next call. Not thread-safe.
 */
public final class BatchFilter {
    public static final long NO_HORIZON = -1;

    private final ByteBuf out = Unpooled.buffer();
    private final BitSet kept = new BitSet();

    /**
     * Returns the batch itself if nothing changes, and null if no record stays. If a tombstone or a marker stays, a
     * batch that has no delete horizon gets {@code horizonMs}.
     */
    public @Nullable RecordBatch filter(RecordBatch batch, Predicate<RecordCursor> stays, long horizonMs) {
        boolean mayStamp = horizonMs != NO_HORIZON && !batch.hasDeleteHorizon();
        boolean control = batch.isControl();
        RecordBatch filtered = Inflation.read(batch, records -> {
            kept.clear();
            boolean stamps = false;
            for (int i = 0; records.next(); i++) {
                if (stays.test(records)) {
                    kept.set(i);
                    stamps |= mayStamp && (control || records.valueSize() < 0);
                }
            }
            if (kept.isEmpty() || (!stamps && kept.cardinality() == batch.recordCount())) {
                return batch;
            }
            return copyKept(batch, records.rewind(batch), stamps ? horizonMs : NO_HORIZON);
        });
        return kept.isEmpty() ? null : filtered;
    }

    /** The header alone, which still tells the batch's offsets and its producer's state. */
    public RecordBatch emptied(RecordBatch batch) {
        RecordBatch copy = beginCopy(batch);
        copy.describeRemainder(0, batch.maxTimestamp(), NO_HORIZON);
        return copy;
    }

    private RecordBatch copyKept(RecordBatch batch, RecordCursor records, long horizonMs) {
        RecordBatch copy = beginCopy(batch);
        long maxTimestamp = RecordBatch.NO_TIMESTAMP;
        for (int i = 0; records.next(); i++) {
            if (!kept.get(i)) {
                continue;
            }
            maxTimestamp = Math.max(maxTimestamp, records.timestamp());
            if (horizonMs == NO_HORIZON) {
                copyRest(records, records.recordAt());
            } else {
                // The horizon takes the place of the base timestamp, from which each record counts its own.
                long timestampDelta = records.timestamp() - horizonMs;
                int restBytes = records.recordEnd() - records.offsetDeltaAt();
                BatchBuilder.writeVarint(out, 1L + BatchBuilder.varintSize(timestampDelta) + restBytes);
                out.writeByte(0);
                BatchBuilder.writeVarint(out, timestampDelta);
                copyRest(records, records.offsetDeltaAt());
            }
        }
        if (batch.isCompressed()) {
            Codecs.ofThisThread().compressInPlace(batch.compression(), out, RecordBatch.HEADER_BYTES);
        }
        copy.describeRemainder(kept.cardinality(), maxTimestamp, horizonMs);
        return copy;
    }

    private RecordBatch beginCopy(RecordBatch batch) {
        out.clear().writeBytes(batch.buffer(), batch.start(), RecordBatch.HEADER_BYTES);
        return new RecordBatch(out, 0);
    }

    private void copyRest(RecordCursor record, int from) {
        ByteBuffer bytes = record.bytes();
        int length = record.recordEnd() - from;
        out.ensureWritable(length);
        bytes.get(from, out.array(), out.arrayOffset() + out.writerIndex(), length);
        out.writerIndex(out.writerIndex() + length);
    }
}
