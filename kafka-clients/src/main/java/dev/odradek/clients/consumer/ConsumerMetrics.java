package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientMetrics;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Series;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** A consumer's figures, under Apache's names. Any thread may add to them and read them. */
final class ConsumerMetrics {
    private final ClientMetrics metrics;
    private final Series records;
    private final Series bytes;
    private final Series lag;
    private final Series fetches;
    private final Series fetchLatencyMs;
    private final Series commits;
    private final Series rebalances;
    private volatile long lastPollMs = Long.MIN_VALUE;

    ConsumerMetrics(ClientSettings settings, IntSupplier assignedPartitions) {
        metrics = new ClientMetrics(settings);
        ClientMetrics.Group fetching = metrics.group("consumer-fetch-manager-metrics");
        records = fetching.totalAndRate("records-consumed", "Records that polls returned");
        bytes = fetching.totalAndRate("bytes-consumed", "Bytes of the keys and values that polls returned");
        lag = fetching.averageAndMax("records-lag", "Records left after a poll in the partition furthest behind");
        fetches = fetching.totalAndRate("fetch", "Fetches that were answered");
        fetchLatencyMs = fetching.averageAndMax("fetch-latency", "Milliseconds that a fetch took");
        ClientMetrics.Group group = metrics.group("consumer-coordinator-metrics");
        commits = group.totalAndRate("commit", "Commits that succeeded");
        rebalances = group.totalAndRate("rebalance", "Rebalances that gave this consumer an assignment");
        group.gauge("assigned-partitions", "Partitions that this consumer has.", assignedPartitions::getAsInt);
        metrics.group("consumer-metrics")
                .gauge(
                        "last-poll-seconds-ago",
                        "Seconds since the last poll, or -1 before the first.",
                        () -> lastPollMs == Long.MIN_VALUE
                                ? -1
                                : (double) TimeUnit.MILLISECONDS.toSeconds(Deadline.nowMs() - lastPollMs));
    }

    Map<MetricName, Metric> all() {
        return metrics.all();
    }

    void onPoll() {
        lastPollMs = Deadline.nowMs();
    }

    void onRecords(int count, long sizeInBytes, long maxLag) {
        records.add(count);
        bytes.add((double) sizeInBytes);
        lag.add((double) maxLag);
    }

    void onFetch(long latencyMs) {
        fetches.add(1);
        fetchLatencyMs.add((double) latencyMs);
    }

    void onCommit() {
        commits.add(1);
    }

    void onRebalance() {
        rebalances.add(1);
    }
}
