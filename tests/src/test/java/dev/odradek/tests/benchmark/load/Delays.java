package dev.odradek.tests.benchmark.load;

import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Latencies, which one thread notes while another reports them. */
final class Delays {
    private static final int SIGNIFICANT_DIGITS = 3;

    private final Recorder recorder = new Recorder(SIGNIFICANT_DIGITS);

    void endNow(long startNs) {
        recorder.recordValue(System.nanoTime() - startNs);
    }

    /** The count and the percentiles, in milliseconds, since the last call. */
    Map<String, Double> readings(String prefix) {
        Histogram delaysNs = recorder.getIntervalHistogram();
        return Map.of(
                prefix + "records", (double) delaysNs.getTotalCount(),
                prefix + "p50", delaysNs.getValueAtPercentile(50) / 1e6,
                prefix + "p99", delaysNs.getValueAtPercentile(99) / 1e6,
                prefix + "p99.9", delaysNs.getValueAtPercentile(99.9) / 1e6);
    }
}
