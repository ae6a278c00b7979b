package dev.odradek.server.metrics;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A distribution, summed from its threads' recorders when it is read. Count, sum, minimum and maximum cover the
 * broker's life. Percentiles cover the time since the last rotation but one.
 */
public final class Histogram implements Metric {
    private static final int[] NOTHING = new int[Recorder.BUCKETS];

    private final double scale;
    private final List<Recorder> recorders = new CopyOnWriteArrayList<>();
    private int[] atWindowStart = NOTHING;
    private int[] atLastRotation = NOTHING;

    /** @param scale what a recorded 1 is in the unit that is reported */
    Histogram(double scale) {
        this.scale = scale;
    }

    /** A recorder may feed several histograms. */
    public void include(Recorder recorder) {
        recorders.add(recorder);
    }

    synchronized void rotate() {
        atWindowStart = atLastRotation;
        atLastRotation = buckets();
    }

    public synchronized Snapshot snapshot() {
        int[] recent = buckets();
        for (int bucket = 0; bucket < recent.length; bucket++) {
            recent[bucket] -= atWindowStart[bucket];
        }
        long count = 0;
        long sum = 0;
        long min = Long.MAX_VALUE;
        long max = 0;
        for (Recorder recorder : recorders) {
            count += recorder.count;
            sum += recorder.sum;
            min = Math.min(min, recorder.min);
            max = Math.max(max, recorder.max);
        }
        return new Snapshot(count, sum * scale, Math.min(min, max) * scale, max * scale, recent);
    }

    private int[] buckets() {
        int[] total = new int[Recorder.BUCKETS];
        for (Recorder recorder : recorders) {
            for (int bucket = 0; bucket < total.length; bucket++) {
                total[bucket] += recorder.buckets[bucket];
            }
        }
        return total;
    }

    /** The distribution at one moment. A figure that has no values behind it is 0. */
    public final class Snapshot {
        public final long count;
        public final double sum;
        public final double min;
        public final double max;
        private final int[] recent;
        private final long recentCount;

        private Snapshot(long count, double sum, double min, double max, int[] recent) {
            this.count = count;
            this.sum = sum;
            this.min = min;
            this.max = max;
            this.recent = recent;
            long values = 0;
            for (int inBucket : recent) {
                values += inBucket;
            }
            this.recentCount = values;
        }

        public double mean() {
            return count == 0 ? 0 : sum / count;
        }

        /** The recent value at a quantile above 0 and at most 1. */
        public double quantile(double quantile) {
            long rank = (long) Math.ceil(quantile * recentCount);
            for (int bucket = 0; bucket < recent.length && rank > 0; bucket++) {
                rank -= recent[bucket];
                if (rank <= 0) {
                    return valueOf(bucket);
                }
            }
            return 0;
        }

        public double standardDeviation() {
            double total = 0;
            double squares = 0;
            for (int bucket = 0; bucket < recent.length; bucket++) {
                double value = valueOf(bucket);
                total += recent[bucket] * value;
                squares += recent[bucket] * value * value;
            }
            return recentCount < 2
                    ? 0
                    : Math.sqrt(Math.max(0, squares - total * total / recentCount) / (recentCount - 1));
        }

        private double valueOf(int bucket) {
            return Math.max(min, Math.min(max, Recorder.middleOf(bucket) * scale));
        }
    }
}
