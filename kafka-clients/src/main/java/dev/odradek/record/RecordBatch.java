package dev.odradek.record;

import dev.odradek.common.record.TimestampType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A view of one format-2 batch in a borrowed buffer. It never moves the buffer's indexes, and the accessors of the
 * header need only the first {@link #HEADER_BYTES} to be there.
 *
 * <pre>
 *  0 base offset (8)      8 length of the rest (4)   12 leader epoch (4)   16 magic (1)   17 CRC-32C of the rest (4)
 * 21 attributes (2)      23 last offset delta (4)    27 base timestamp (8) 35 max timestamp (8)
 * 43 producer id (8)     51 producer epoch (2)       53 base sequence (4)  57 record count (4)   61 records
 * </pre>
 */
public final class RecordBatch {
    public static final int HEADER_BYTES = 61;

    /** The offset and the length, which the length does not count. */
    public static final int PREFIX_BYTES = 12;

    /** Every format has its magic byte here, so a batch of an older one is recognised. */
    public static final int MAGIC_AT = 16;

    /** No entry of any format is smaller than a message of format 0 without key and value. */
    public static final int SMALLEST_ENTRY_BYTES = 26;

    public static final int MAGIC = 2;
    public static final long NO_TIMESTAMP = -1;
    public static final long NO_PRODUCER_ID = -1;

    private static final int LENGTH_AT = 8;
    private static final int LEADER_EPOCH_AT = 12;
    private static final int CRC_AT = 17;
    private static final int ATTRIBUTES_AT = 21;
    private static final int LAST_OFFSET_DELTA_AT = 23;
    private static final int BASE_TIMESTAMP_AT = 27;
    private static final int MAX_TIMESTAMP_AT = 35;
    private static final int PRODUCER_ID_AT = 43;
    private static final int PRODUCER_EPOCH_AT = 51;
    private static final int BASE_SEQUENCE_AT = 53;
    private static final int RECORD_COUNT_AT = 57;

    private static final int COMPRESSION_BITS = 0x07;
    private static final int LOG_APPEND_TIME_BIT = 0x08;
    static final int TRANSACTIONAL_BIT = 0x10;
    static final int CONTROL_BIT = 0x20;
    private static final int DELETE_HORIZON_BIT = 0x40;

    private final ByteBuf buffer;
    private final int start;
    private final @Nullable RecordBatch oldEntry;

    /** Checks nothing. */
    public RecordBatch(ByteBuf buffer, int start) {
        this(buffer, start, null);
    }

    /** A batch that stands in for an entry of format 0 or 1, whose CRC has been checked. */
    public RecordBatch(ByteBuf buffer, int start, @Nullable RecordBatch oldEntry) {
        this.buffer = buffer;
        this.start = start;
        this.oldEntry = oldEntry;
    }

    public boolean isStandIn() {
        return oldEntry != null;
    }

    /** The place and the size of the bytes that belong in a log: this batch, or the entry that it stands in for. */
    public RecordBatch stored() {
        return oldEntry == null ? this : oldEntry;
    }

    /**
     * The whole batches among the readable bytes. A fetch may end in part of a batch, which is left out. Refuses
     * impossible lengths and unknown formats, but checks no CRC. The view of an entry of format 0 or 1 answers only for
     * its place, its size and its magic byte; a LegacyEntry made from it tells the rest.
     */
    public static List<RecordBatch> splitAnyFormat(ByteBuf batches) {
        List<RecordBatch> whole = new ArrayList<>();
        int at = batches.readerIndex();
        while (batches.writerIndex() - at > MAGIC_AT) {
            RecordBatch batch = new RecordBatch(batches, at);
            if (!(batch.isOlderFormat() && batch.sizeInBytes() >= SMALLEST_ENTRY_BYTES)) {
                batch.requireFormat();
            }
            if (batch.sizeInBytes() > batches.writerIndex() - at) {
                break;
            }
            whole.add(batch);
            at += batch.sizeInBytes();
        }
        return whole;
    }

    void requireFormat() {
        if (isOlderFormat() && sizeInBytes() >= SMALLEST_ENTRY_BYTES) {
            throw new RefusedException(
                    ErrorCode.INVALID_RECORD,
                    "The records are in message format " + magic() + ", where only format 2 is allowed");
        }
        if (!isWellFramed()) {
            throw new RefusedException(
                    ErrorCode.CORRUPT_MESSAGE,
                    "Not a record batch: its magic byte is " + magic() + " and its size " + sizeInBytes());
        }
    }

    /** A batch without records at one offset, such as compaction leaves. */
    public static RecordBatch empty(long offset, int leaderEpoch) {
        ByteBuf bytes = Unpooled.wrappedBuffer(new byte[HEADER_BYTES]);
        bytes.setInt(LENGTH_AT, HEADER_BYTES - PREFIX_BYTES).setByte(MAGIC_AT, MAGIC);
        bytes.setLong(BASE_TIMESTAMP_AT, NO_TIMESTAMP).setLong(MAX_TIMESTAMP_AT, NO_TIMESTAMP);
        RecordBatch batch = new RecordBatch(bytes, 0);
        batch.stamp(offset, leaderEpoch);
        batch.setProducer(NO_PRODUCER_ID, -1, -1);
        return batch;
    }

    /** Whether the magic byte says format 0 or 1. */
    public boolean isOlderFormat() {
        return magic() == 0 || magic() == 1;
    }

    /** Whether the magic byte says format 2 and the length leaves room for a header. */
    public boolean isWellFramed() {
        return magic() == MAGIC && sizeInBytes() >= HEADER_BYTES;
    }

    public ByteBuf buffer() {
        return buffer;
    }

    /** The index in {@link #buffer()} of the first byte. */
    public int start() {
        return start;
    }

    public int sizeInBytes() {
        return PREFIX_BYTES + buffer.getInt(start + LENGTH_AT);
    }

    public int magic() {
        return buffer.getByte(start + MAGIC_AT);
    }

    public long baseOffset() {
        return buffer.getLong(start);
    }

    /** Compaction keeps this, so it can exceed the offset of the last record. */
    public int lastOffsetDelta() {
        return buffer.getInt(start + LAST_OFFSET_DELTA_AT);
    }

    public long lastOffset() {
        return baseOffset() + lastOffsetDelta();
    }

    public long nextOffset() {
        return lastOffset() + 1;
    }

    public int leaderEpoch() {
        return buffer.getInt(start + LEADER_EPOCH_AT);
    }

    public Compression compression() {
        return Compression.forId(compressionId());
    }

    /** Unlike {@link #compression}, it also answers for a damaged header. */
    public boolean isCompressedWith(Compression codec) {
        return compressionId() == codec.id();
    }

    private int compressionId() {
        return attributes() & COMPRESSION_BITS;
    }

    public boolean isCompressed() {
        return compressionId() != 0;
    }

    /** If so, every record's timestamp is {@link #maxTimestamp()}. */
    public boolean hasLogAppendTime() {
        return (attributes() & LOG_APPEND_TIME_BIT) != 0;
    }

    /** A stand-in for an entry of format 0 has none. */
    public TimestampType timestampType() {
        if (stored().magic() == 0) {
            return TimestampType.NO_TIMESTAMP_TYPE;
        }
        return hasLogAppendTime() ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
    }

    public boolean isTransactional() {
        return (attributes() & TRANSACTIONAL_BIT) != 0;
    }

    /** A control batch holds a transaction's marker, which is not for applications. */
    public boolean isControl() {
        return (attributes() & CONTROL_BIT) != 0;
    }

    /** If so, {@link #baseTimestamp()} is the time from which compaction may remove its tombstones or its marker. */
    public boolean hasDeleteHorizon() {
        return (attributes() & DELETE_HORIZON_BIT) != 0;
    }

    public long baseTimestamp() {
        return buffer.getLong(start + BASE_TIMESTAMP_AT);
    }

    public long maxTimestamp() {
        return buffer.getLong(start + MAX_TIMESTAMP_AT);
    }

    public long producerId() {
        return buffer.getLong(start + PRODUCER_ID_AT);
    }

    public boolean hasProducerId() {
        return producerId() > NO_PRODUCER_ID;
    }

    public int producerEpoch() {
        return buffer.getShort(start + PRODUCER_EPOCH_AT);
    }

    public int baseSequence() {
        return buffer.getInt(start + BASE_SEQUENCE_AT);
    }

    public int lastSequence() {
        return sequenceAfter(baseSequence(), lastOffsetDelta());
    }

    /** Sequence numbers wrap from 2^31-1 to 0. */
    public static int sequenceAfter(int sequence, int steps) {
        return (sequence + steps) & Integer.MAX_VALUE;
    }

    public int recordCount() {
        return buffer.getInt(start + RECORD_COUNT_AT);
    }

    public int crc() {
        return buffer.getInt(start + CRC_AT);
    }

    public boolean hasValidCrc() {
        return isStandIn() || crc() == computeCrc();
    }

    public void requireValidCrc() {
        if (!hasValidCrc()) {
            throw new RefusedException(
                    ErrorCode.CORRUPT_MESSAGE, "The batch at offset " + baseOffset() + " does not match its CRC");
        }
    }

    /** Both fields lie outside the CRC, so this costs no pass over the records. */
    public void stamp(long baseOffset, int leaderEpoch) {
        buffer.setLong(start, baseOffset).setInt(start + LEADER_EPOCH_AT, leaderEpoch);
    }

    /** Also renews the CRC, so a producer can give a closed batch a new identity before a retry. */
    public void setProducer(long producerId, int producerEpoch, int baseSequence) {
        buffer.setLong(start + PRODUCER_ID_AT, producerId)
                .setShort(start + PRODUCER_EPOCH_AT, producerEpoch)
                .setInt(start + BASE_SEQUENCE_AT, baseSequence);
        renewCrc();
    }

    /** Also sets the timestamp type and renews the CRC. */
    public void setMaxTimestamp(long timestamp, boolean logAppendTime) {
        int others = attributes() & ~LOG_APPEND_TIME_BIT;
        buffer.setShort(start + ATTRIBUTES_AT, logAppendTime ? others | LOG_APPEND_TIME_BIT : others)
                .setLong(start + MAX_TIMESTAMP_AT, timestamp);
        renewCrc();
    }

    /** Fills in all but the producer's fields and the CRC, for a batch that ends at the buffer's writer index. */
    void describe(int attributes, int recordCount, int lastOffsetDelta, long baseTimestamp, long maxTimestamp) {
        stamp(0, -1);
        buffer.setInt(start + LENGTH_AT, buffer.writerIndex() - start - PREFIX_BYTES)
                .setByte(start + MAGIC_AT, MAGIC)
                .setShort(start + ATTRIBUTES_AT, attributes)
                .setInt(start + LAST_OFFSET_DELTA_AT, lastOffsetDelta)
                .setLong(start + BASE_TIMESTAMP_AT, baseTimestamp)
                .setLong(start + MAX_TIMESTAMP_AT, maxTimestamp)
                .setInt(start + RECORD_COUNT_AT, recordCount);
    }

    /** For an uncompressed batch that ends at the buffer's writer index. Not for NONE. */
    public void compress(Compression codec) {
        codec.compressInPlace(buffer, start + HEADER_BYTES);
        onRecompressed(codec);
    }

    /** The records, which reach to the end of the buffer, have been put into another codec. */
    void onRecompressed(Compression codec) {
        buffer.setInt(start + LENGTH_AT, buffer.writerIndex() - start - PREFIX_BYTES)
                .setShort(start + ATTRIBUTES_AT, (attributes() & ~COMPRESSION_BITS) | codec.id());
        renewCrc();
    }

    /** Corrects a copied header for the records that are left, which end at the buffer's writer index. */
    void describeRemainder(int recordCount, long maxTimestamp, long horizonMs) {
        int attributes = recordCount == 0 ? attributes() & ~(COMPRESSION_BITS | DELETE_HORIZON_BIT) : attributes();
        if (horizonMs != BatchFilter.NO_HORIZON) {
            attributes |= DELETE_HORIZON_BIT;
            buffer.setLong(start + BASE_TIMESTAMP_AT, horizonMs);
        }
        buffer.setInt(start + LENGTH_AT, buffer.writerIndex() - start - PREFIX_BYTES)
                .setShort(start + ATTRIBUTES_AT, attributes)
                .setLong(start + MAX_TIMESTAMP_AT, maxTimestamp)
                .setInt(start + RECORD_COUNT_AT, recordCount);
        renewCrc();
    }

    /** The records as they are stored, compressed or not. */
    ByteBuffer body() {
        return buffer.nioBuffer(start + HEADER_BYTES, sizeInBytes() - HEADER_BYTES);
    }

    private int attributes() {
        return buffer.getShort(start + ATTRIBUTES_AT);
    }

    private void renewCrc() {
        buffer.setInt(start + CRC_AT, computeCrc());
    }

    private int computeCrc() {
        CRC32C crc = new CRC32C();
        crc.update(buffer.nioBuffer(start + ATTRIBUTES_AT, sizeInBytes() - ATTRIBUTES_AT));
        return (int) crc.getValue();
    }
}
