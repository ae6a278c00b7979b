package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells which batches of a stretch of the log belong to aborted transactions. */
final class AbortedBatches {
    /** By producer, and then by the offset of the marker. */
    private final Map<Long, NavigableMap<Long, Abort>> aborts = new HashMap<>();

    AbortedBatches(List<Abort> overlapping) {
        for (Abort abort : overlapping) {
            aborts.computeIfAbsent(abort.producerId(), id -> new TreeMap<>()).put(abort.markerOffset(), abort);
        }
    }

    /** The aborted transaction that a batch is part of, or as a marker ends. */
    @Nullable
    Abort of(RecordBatch batch) {
        NavigableMap<Long, Abort> own = batch.isTransactional() ? aborts.get(batch.producerId()) : null;
        Map.Entry<Long, Abort> next = own == null ? null : own.ceilingEntry(batch.baseOffset());
        return next != null && next.getValue().firstOffset() <= batch.lastOffset() ? next.getValue() : null;
    }
}
