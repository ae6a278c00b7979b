package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;
import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The idempotent producers of one partition. Not thread-safe. */
final class Producers {
    private final LongObjectMap<ProducerState> byId = new LongObjectHashMap<>(2);

    /** No batch from this offset on has changed the state, so a truncation that stops here leaves it right. */
    private long settledOffset;

    Producers(long settledOffset) {
        this.settledOffset = settledOffset;
    }

    LongObjectMap<ProducerState> byId() {
        return byId;
    }

    long settledOffset() {
        return settledOffset;
    }

    /** See {@link ProducerState#check}. An unknown producer may begin anywhere, since its state may have expired. */
    ProducerState.@Nullable Batch check(RecordBatch batch) {
        ProducerState producer = batch.hasProducerId() ? byId.get(batch.producerId()) : null;
        return producer == null ? null : producer.check(batch);
    }

    void onAppended(RecordBatch batch, long nowMs) {
        if (!batch.hasProducerId()) {
            return;
        }
        ProducerState producer = byId.get(batch.producerId());
        if (producer == null) {
            producer = new ProducerState(batch.producerEpoch());
            byId.put(batch.producerId(), producer);
        }
        producer.onAppended(batch, nowMs);
        settledOffset = batch.nextOffset();
    }

    void forgetIdleSince(long cutoffMs) {
        List<Long> idle = new ArrayList<>();
        byId.forEach((id, producer) -> {
            if (producer.isIdleSince(cutoffMs)) {
                idle.add(id);
            }
        });
        idle.forEach(byId::remove);
    }
}
