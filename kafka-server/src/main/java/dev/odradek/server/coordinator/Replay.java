package dev.odradek.server.coordinator;

import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a log to a shard. A record written in a transaction is held back until its commit marker, and is dropped if a
 * later record of the same key took effect first: for each key the last one in the log wins, as in compaction.
 */
final class Replay {
    private static final int COMMIT_MARKER = 1;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(long offset, byte[] key, byte @Nullable [] value) {}

    private final Shard shard;
    private final RecordCursor cursor = new RecordCursor();
    private final Map<Long, Map<ByteBuffer, Stored>> heldByProducer = new HashMap<>();
    private long unreadableCount;
    private String firstUnreadable = "";

    Replay(Shard shard) {
        this.shard = shard;
    }

    void read(ByteBuf batches) {
        for (RecordBatch batch : RecordBatch.split(batches)) {
            batch.requireValidCrc();
            cursor.reset(batch);
            while (cursor.next()) {
                byte[] key = cursor.key();
                if (key == null) {
                    skip(cursor.offset(), "it has no key");
                } else {
                    read(batch, new Stored(cursor.offset(), key, cursor.value()));
                }
            }
        }
    }

    /** Words for the log on the records that were skipped, or null if there were none. */
    @Nullable
    String unreadable() {
        return unreadableCount == 0 ? null : unreadableCount + " unreadable record(s), the first " + firstUnreadable;
    }

    private void read(RecordBatch batch, Stored record) {
        if (batch.isControl()) {
            Map<ByteBuffer, Stored> held = heldByProducer.remove(batch.producerId());
            if (held != null && markerType(record) == COMMIT_MARKER) {
                held.values().forEach(this::apply);
            }
        } else if (batch.isTransactional()) {
            heldByProducer
                    .computeIfAbsent(batch.producerId(), producer -> new HashMap<>())
                    .put(ByteBuffer.wrap(record.key()), record);
        } else {
            apply(record);
        }
    }

    private static int markerType(Stored marker) {
        WireReader key = Messages.reader(marker.key());
        key.readInt16(); // The marker's version.
        return key.readInt16();
    }

    private void apply(Stored record) {
        for (Map<ByteBuffer, Stored> held : heldByProducer.values()) {
            held.computeIfPresent(
                    ByteBuffer.wrap(record.key()), (key, other) -> other.offset() < record.offset() ? null : other);
        }
        try {
            shard.replay(record.key(), record.value());
        } catch (MalformedMessageException e) {
            skip(record.offset(), e.getMessage());
        }
    }

    private void skip(long offset, @Nullable String reason) {
        if (unreadableCount++ == 0) {
            firstUnreadable = "at offset " + offset + ": " + reason;
        }
    }
}
