package dev.odradek.server.log;

import dev.odradek.server.log.ProducerState.Batch;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One producer's latest batches in one partition. They are kept as numbers: with many producers and partitions, an
 * object for each would live just long enough for the garbage collector to have to copy it.
 */
final class LatestBatches {
    /** A client has at most this many requests in flight, and may send any of them again. */
    private static final int CAPACITY = 5;

    private static final int LONGS_EACH = 3;

    /** Newest first. */
    private final long[] packed = new long[CAPACITY * LONGS_EACH];

    private int count;

    boolean isEmpty() {
        return count == 0;
    }

    void clear() {
        count = 0;
    }

    /** Pushes the oldest out if there is no room. */
    void add(Batch batch) {
        System.arraycopy(packed, 0, packed, LONGS_EACH, packed.length - LONGS_EACH);
        packed[0] = ((long) batch.lastSequence() << Integer.SIZE) | Integer.toUnsignedLong(batch.offsetDelta());
        packed[1] = batch.lastOffset();
        packed[2] = batch.timestamp();
        count = Math.min(count + 1, CAPACITY);
    }

    Batch newest() {
        return ofAge(0);
    }

    List<Batch> oldestFirst() {
        return IntStream.range(0, count).mapToObj(i -> ofAge(count - 1 - i)).toList();
    }

    private Batch ofAge(int age) {
        int at = age * LONGS_EACH;
        return new Batch((int) (packed[at] >> Integer.SIZE), packed[at + 1], (int) packed[at], packed[at + 2]);
    }
}
