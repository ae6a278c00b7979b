package dev.odradek.tools.perf;

import java.io.PrintWriter;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Counts acknowledged records, and prints a line for every five seconds and one for the whole run. Thread-safe. */
public final class ProducerReport {
    private static final long WINDOW_MS = 5_000;

    private final PrintWriter out;
    private final Span whole;
    private final Histogram latenciesMs = new Histogram(4);
    private Span window;

    public ProducerReport(PrintWriter out, long nowMs) {
        this.out = out;
        whole = new Span(nowMs);
        window = new Span(nowMs);
    }

    public synchronized void onAcknowledged(int bytes, long sentMs, long nowMs) {
        long latencyMs = nowMs - sentMs;
        latenciesMs.recordValue(latencyMs);
        whole.add(bytes, latencyMs);
        window.add(bytes, latencyMs);
        if (nowMs - window.startMs >= WINDOW_MS) {
            out.println(window.describe(
                    "%d records sent, %.1f records/sec (%.2f MB/sec), %.1f ms avg latency, %.1f ms max latency.",
                    nowMs));
            window = new Span(nowMs);
        }
    }

    public synchronized long acknowledged() {
        return whole.records;
    }

    public synchronized void printTotal(long nowMs) {
        out.print(whole.describe(
                "%d records sent, %f records/sec (%.2f MB/sec), %.2f ms avg latency, %.2f ms max latency", nowMs));
        out.printf(
                Locale.ROOT,
                ", %d ms 50th, %d ms 95th, %d ms 99th, %d ms 99.9th.%n",
                latenciesMs.getValueAtPercentile(50),
                latenciesMs.getValueAtPercentile(95),
                latenciesMs.getValueAtPercentile(99),
                latenciesMs.getValueAtPercentile(99.9));
    }

    private static final class Span {
        private final long startMs;
        private long records;
        private long bytes;
        private long totalLatencyMs;
        private long maxLatencyMs;

        Span(long startMs) {
            this.startMs = startMs;
        }

        void add(int recordBytes, long latencyMs) {
            records++;
            bytes += recordBytes;
            totalLatencyMs += latencyMs;
            maxLatencyMs = Math.max(maxLatencyMs, latencyMs);
        }

        @SuppressWarnings("AnnotateFormatMethod") // The arguments are its own.
        String describe(String format, long nowMs) {
            Rates rates = new Rates(records, bytes, nowMs - startMs);
            return String.format(
                    Locale.ROOT,
                    format,
                    records,
                    rates.recordsPerSecond(),
                    rates.megabytesPerSecond(),
                    totalLatencyMs / (double) Math.max(1, records),
                    (double) maxLatencyMs);
        }
    }
}
