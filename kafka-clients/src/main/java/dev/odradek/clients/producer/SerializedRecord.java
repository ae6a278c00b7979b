package dev.odradek.clients.producer;

import dev.odradek.common.header.Header;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.RecordBatch;
import org.jspecify.annotations.Nullable;

/** A record on its way from {@code send} into a batch. Nothing keeps it. */
final class SerializedRecord {
    final long timestamp;
    final byte @Nullable [] key;
    final byte @Nullable [] value;
    final Header[] headers;
    final @Nullable Callback callback;

    SerializedRecord(
            long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value,
            Header[] headers,
            @Nullable Callback callback) {
        this.timestamp = timestamp;
        this.key = key;
        this.value = value;
        this.headers = headers;
        this.callback = callback;
    }

    /** The most that a batch of this record alone takes. */
    int bytesAlone() {
        return RecordBatch.HEADER_BYTES + BatchBuilder.maxRecordSize(key, value, headers);
    }
}
