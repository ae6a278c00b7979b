package dev.odradek.tools.perf;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongFunction;

/** Counts what a consumer reads and how long it waits for partitions, and prints that as comma-separated rows. */
public final class ConsumerReport {
    private static final String COLUMNS = "data.consumed.in.MB, MB.sec, data.consumed.in.nMsg, nMsg.sec, "
            + "rebalance.time.ms, fetch.time.ms, fetch.MB.sec, fetch.nMsg.sec";

    /** The running totals at one moment. */
    private record Mark(long timeMs, long records, long bytes, long rebalanceMs) {}

    private final PrintWriter out;
    private final LongFunction<String> dates;
    private final Mark start;
    private Mark lastRow;
    private long records;
    private long bytes;
    private long finishedRebalancesMs;
    private long rebalanceStartMs;
    private boolean rebalancing = true;

    public ConsumerReport(PrintWriter out, LongFunction<String> dates, long nowMs) {
        this.out = out;
        this.dates = dates;
        start = new Mark(nowMs, 0, 0, 0);
        lastRow = start;
        rebalanceStartMs = nowMs;
    }

    public static String header(boolean detailed) {
        return (detailed ? "time, threadId, " : "start.time, end.time, ") + COLUMNS;
    }

    public void onRecord(int recordBytes) {
        records++;
        bytes += recordBytes;
    }

    public void onRevoked(long nowMs) {
        if (!rebalancing) {
            rebalancing = true;
            rebalanceStartMs = nowMs;
        }
    }

    public void onAssigned(long nowMs) {
        finishedRebalancesMs = mark(nowMs).rebalanceMs;
        rebalancing = false;
    }

    public long records() {
        return records;
    }

    public long lastRowMs() {
        return lastRow.timeMs;
    }

    /** The amounts are totals so far; the rates and times are those since the last row. */
    public void printInterval(long nowMs) {
        Mark now = mark(nowMs);
        printRow(dates.apply(nowMs) + ", 0", lastRow, now);
        lastRow = now;
    }

    public void printTotal(long nowMs) {
        printRow(dates.apply(start.timeMs) + ", " + dates.apply(nowMs), start, mark(nowMs));
    }

    private Mark mark(long nowMs) {
        return new Mark(nowMs, records, bytes, finishedRebalancesMs + (rebalancing ? nowMs - rebalanceStartMs : 0));
    }

    private void printRow(String label, Mark from, Mark to) {
        Rates overall = new Rates(to.records - from.records, to.bytes - from.bytes, to.timeMs - from.timeMs);
        long rebalanceMs = to.rebalanceMs - from.rebalanceMs;
        Rates fetching = new Rates(overall.records(), overall.bytes(), overall.elapsedMs() - rebalanceMs);
        out.printf(
                Locale.ROOT,
                "%s, %.4f, %.4f, %d, %.4f, %d, %d, %.4f, %.4f%n",
                label,
                new Rates(to.records, to.bytes, 0).megabytes(),
                overall.megabytesPerSecond(),
                to.records,
                overall.recordsPerSecond(),
                rebalanceMs,
                fetching.elapsedMs(),
                fetching.megabytesPerSecond(),
                fetching.recordsPerSecond());
    }
}
