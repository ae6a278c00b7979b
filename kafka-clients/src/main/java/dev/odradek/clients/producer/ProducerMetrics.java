package dev.odradek.clients.producer;

import dev.odradek.clients.internal.ClientMetrics;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.Series;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The producer's metrics, under Kafka's names. They are fed once for a batch or a request. Thread-safe. */
final class ProducerMetrics {
    /** What is counted both for the whole producer and for each topic. */
    private record Counts(Series sent, Series bytes, Series retried, Series failed) {
        Counts(ClientMetrics.Group group, String bytesStem) {
            this(
                    group.totalAndRate("record-send", "Records sent, with repeats"),
                    group.totalAndRate(bytesStem, "Bytes of batches sent, after compression"),
                    group.totalAndRate("record-retry", "Records sent again"),
                    group.totalAndRate("record-error", "Records that failed"));
        }
    }

    private final ClientMetrics metrics;
    private final ClientMetrics.Group group;
    private final Counts overall;
    private final Map<String, Counts> topics = new ConcurrentHashMap<>();
    private final AtomicInteger requestsInFlight = new AtomicInteger();
    private final Series compressionRate = new Series();
    private final Series recordsPerRequest = new Series();
    private final Series batchBytes;
    private final Series queueMs;
    private final Series requests;
    private final Series requestBytes;
    private final Series latencyMs;
    private final Series splits;
    private final Series exhausted;

    ProducerMetrics(ClientSettings settings) {
        metrics = new ClientMetrics(settings);
        group = metrics.group("producer-metrics");
        overall = new Counts(group, "outgoing-byte");
        batchBytes = group.averageAndMax("batch-size", "Bytes in a batch, after compression");
        queueMs = group.averageAndMax("record-queue-time", "Milliseconds from the start of a batch until it is sent");
        requests = group.totalAndRate("request", "Produce requests sent");
        requestBytes = group.averageAndMax("request-size", "Bytes of batches in a request");
        latencyMs = group.averageAndMax("request-latency", "Milliseconds until a request has ended");
        splits = group.totalAndRate("batch-split", "Splits of batches that were refused as too large");
        exhausted = group.totalAndRate("buffer-exhausted", "Records that failed for lack of buffer.memory");
        group.gauge(
                "compression-rate-avg",
                "Size of a batch after compression, as a share of that before.",
                compressionRate::average);
        group.gauge("records-per-request-avg", "Records in a request, on average.", recordsPerRequest::average);
        group.gauge("requests-in-flight", "Produce requests that await an answer.", requestsInFlight::get);
    }

    Map<MetricName, Metric> all() {
        return metrics.all();
    }

    void watchMemory(BufferMemory memory) {
        group.gauge("buffer-total-bytes", "The memory that batches may take.", memory::totalBytes);
        group.gauge("buffer-available-bytes", "The memory that batches do not take.", memory::availableBytes);
        group.gauge("waiting-threads", "Threads that wait for memory.", memory::waitingThreads);
    }

    void onBatchSent(ProducerBatch batch, int bytes, boolean again, long queuedMs) {
        int records = batch.pieces().length();
        for (Counts counts : List.of(overall, counts(batch.partition().topic()))) {
            counts.sent.add(records);
            counts.bytes.add(bytes);
            if (again) {
                counts.retried.add(records);
            }
        }
        batchBytes.add(bytes);
        queueMs.add((double) queuedMs);
        if (batch.pieces().isWhole()) {
            compressionRate.add((double) bytes / batch.sizeInBytes());
        }
    }

    void onRequest(int records, long bytes) {
        requestsInFlight.incrementAndGet();
        requests.add(1);
        requestBytes.add((double) bytes);
        recordsPerRequest.add(records);
    }

    void onRequestEnded(long tookMs) {
        requestsInFlight.decrementAndGet();
        latencyMs.add((double) tookMs);
    }

    void onSplit() {
        splits.add(1);
    }

    void onBatchEnded(String topic, int failedRecords) {
        if (failedRecords > 0) {
            overall.failed.add(failedRecords);
            counts(topic).failed.add(failedRecords);
        }
    }

    /** For a record that never reached a batch. Its topic may not exist, and so gets no metrics. */
    void onRefused(RuntimeException cause) {
        overall.failed.add(1);
        if (cause instanceof BufferExhaustedException) {
            exhausted.add(1);
        }
    }

    private Counts counts(String topic) {
        // Kafka's tags have no dots, which JMX names cannot hold.
        return topics.computeIfAbsent(
                topic.replace('.', '_'),
                tag -> new Counts(metrics.group("producer-topic-metrics", Map.of("topic", tag)), "byte"));
    }
}
