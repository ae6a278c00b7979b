package dev.odradek.server.metrics;

/**
 * One thread's share of a {@link Histogram}. Its fields are plain, since only that thread writes them and a reader may
 * miss the latest values without harm.
 */
public final class Recorder {
    /** Each doubling has eight buckets, so a bucket's middle is within 7% of its values. */
    private static final int PRECISION_BITS = 3;

    private static final int PER_DOUBLING = 1 << PRECISION_BITS;
    private static final long LARGEST_VALUE = (1L << 36) - 1;

    static final int BUCKETS = bucketOf(LARGEST_VALUE) + 1;

    /** They wrap around; only the difference between two readings has a meaning. */
    final int[] buckets = new int[BUCKETS];

    long count;
    long sum;
    long min = Long.MAX_VALUE;
    long max;

    public void record(long value) {
        long bounded = Math.max(0, Math.min(value, LARGEST_VALUE));
        buckets[bucketOf(bounded)]++;
        count++;
        sum += bounded;
        min = Math.min(min, bounded);
        max = Math.max(max, bounded);
    }

    private static int bucketOf(long value) {
        int shift = Long.SIZE - 1 - PRECISION_BITS - Long.numberOfLeadingZeros(value | PER_DOUBLING);
        return shift * PER_DOUBLING + (int) (value >>> shift);
    }

    static double middleOf(int bucket) {
        int shift = Math.max(0, bucket / PER_DOUBLING - 1);
        long lowest = (long) (bucket - shift * PER_DOUBLING) << shift;
        return lowest + ((1L << shift) - 1) / 2.0;
    }
}
