package dev.odradek.server.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The producers of a partition before an offset, encoded twice. Kafka's form has each producer's last batch alone.
 * The full form repeats the entry for each remembered batch and adds the time of arrival, so that a restart forgets
 * neither the earlier requests in flight nor when a producer expires.
 *
 * <pre>
 * version 1 (2), CRC-32C of the rest (4), count (4), then for each entry:
 *   producer id (8), epoch (2), last sequence (4), last offset (8), offset delta (4), timestamp (8),
 *   coordinator epoch (4), first offset of the open transaction (8), and in the full form the arrival (8)
 * </pre>
 */
record ProducerSnapshot(long offset, ByteBuffer kafkaForm, ByteBuffer fullForm) {
    private static final short VERSION = 1;
    private static final int CRC_AT = 2;
    private static final int COUNT_AT = 6;
    private static final int HEADER_BYTES = 10;
    private static final int ENTRY_BYTES = 46;

    static ProducerSnapshot of(Producers producers, long offset) {
        return new ProducerSnapshot(offset, encode(producers, false), encode(producers, true));
    }

    boolean hasProducers() {
        return kafkaForm.capacity() > HEADER_BYTES;
    }

    /**
     * Null if Kafka's form is damaged. The full form may be of another moment, or older than a stay of Apache Kafka in
     * this directory, so it counts only for a producer whose last batch it agrees on.
     */
    static @Nullable Producers decode(long offset, byte[] kafkaForm, byte @Nullable [] fullForm, long writtenMs) {
        Producers producers = decode(offset, kafkaForm, false, writtenMs);
        Producers full = fullForm == null ? null : decode(offset, fullForm, true, writtenMs);
        if (producers != null && full != null) {
            full.byId().forEach((id, detailed) -> {
                ProducerState plain = producers.byId().get(id);
                if (plain != null
                        && plain.epoch() == detailed.epoch()
                        && plain.transactionStartOffset() == detailed.transactionStartOffset()
                        && plain.newest().equals(detailed.newest())) {
                    producers.byId().put(id, detailed);
                }
            });
        }
        return producers;
    }

    private static ByteBuffer encode(Producers producers, boolean full) {
        int count = 0;
        for (ProducerState producer : producers.byId().values()) {
            count += full ? producer.batches().size() : 1;
        }
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + count * entryBytes(full));
        out.putShort(VERSION).putInt(0).putInt(count);
        producers.byId().forEach((id, producer) -> {
            for (ProducerState.Batch batch : full ? producer.batches() : List.of(producer.newest())) {
                out.putLong(id).putShort((short) producer.epoch());
                out.putInt(batch.lastSequence()).putLong(batch.lastOffset());
                out.putInt(batch.offsetDelta()).putLong(batch.timestamp());
                out.putInt(producer.coordinatorEpoch()).putLong(producer.transactionStartOffset());
                if (full) {
                    out.putLong(producer.lastSeenMs());
                }
            }
        });
        return out.putInt(CRC_AT, crc(out.array()));
    }

    private static @Nullable Producers decode(long offset, byte[] bytes, boolean full, long writtenMs) {
        List<SnapshotEntry> entries = entries(bytes, full, writtenMs);
        if (entries == null) {
            return null;
        }
        Producers producers = new Producers(offset);
        for (SnapshotEntry entry : entries) {
            ProducerState fresh = new ProducerState(
                    entry.epoch(), entry.coordinatorEpoch(), entry.transactionStartOffset(), entry.lastSeenMs());
            producers
                    .restore(entry.producerId(), fresh)
                    .remember(new ProducerState.Batch(
                            entry.lastSequence(), entry.lastOffset(), entry.offsetDelta(), entry.timestamp()));
        }
        return producers;
    }

    /** Null if the bytes are damaged. */
    static @Nullable List<SnapshotEntry> entries(byte[] bytes, boolean full, long writtenMs) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (bytes.length < HEADER_BYTES
                || in.getShort() != VERSION
                || in.getInt() != crc(bytes)
                || (long) in.getInt() * entryBytes(full) != in.remaining()) {
            return null;
        }
        List<SnapshotEntry> entries = new ArrayList<>();
        while (in.hasRemaining()) {
            entries.add(new SnapshotEntry(
                    in.getLong(),
                    in.getShort(),
                    in.getInt(),
                    in.getLong(),
                    in.getInt(),
                    in.getLong(),
                    in.getInt(),
                    in.getLong(),
                    full ? in.getLong() : writtenMs));
        }
        return entries;
    }

    private static int entryBytes(boolean full) {
        return full ? ENTRY_BYTES + Long.BYTES : ENTRY_BYTES;
    }

    private static int crc(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, COUNT_AT, bytes.length - COUNT_AT);
        return (int) crc.getValue();
    }
}
