package dev.odradek.tools.console;

import dev.odradek.tools.cli.KeyValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that become producer settings. A flag wins over --producer-property, and that over the file. What is
 * not given, but for the size of a batch, keeps the producer's default, whose retries outlast the loss of a broker.
 */
public final class ProducerOptions {
    private static final int DEFAULT_MAX_REQUEST_BYTES = 1 << 20;

    /** Lines without keys fill one batch at a time. With keys, a batch of this size for each partition might not fit. */
    private static final int KEYLESS_BATCH_BYTES = 128 << 10;

    /**
     * With any of these, batches keep their usual size. A partitioner may fill many at once. The others may end
     * idempotence, and then a batch that is too large for its topic can be overtaken, or with acks=0 lost unnoticed.
     */
    private static final List<String> KEYS_AGAINST_LARGE_BATCHES = List.of(
            "partitioner.class", "acks", "retries", "enable.idempotence", "max.in.flight.requests.per.connection");

    @Option(names = "--producer-property", paramLabel = "KEY=VALUE", description = "A producer setting.")
    private List<String> pairs = new ArrayList<>();

    @Option(names = "--producer.config", paramLabel = "FILE", description = "A file of producer settings.")
    private @Nullable Path file;

    @Option(
            names = "--compression-codec",
            paramLabel = "CODEC",
            arity = "0..1",
            fallbackValue = "gzip",
            description = "none, gzip, snappy, lz4 or zstd. Without a value, gzip.")
    private @Nullable String compression;

    @Option(names = "--request-required-acks", paramLabel = "ACKS", description = "Sets acks.")
    private @Nullable String acks;

    @Option(names = "--batch-size", paramLabel = "BYTES", description = "Sets batch.size.")
    private @Nullable Integer batchBytes;

    @Option(names = "--max-partition-memory-bytes", paramLabel = "BYTES", description = "Sets batch.size.")
    private @Nullable Integer partitionMemoryBytes;

    @Option(names = "--timeout", paramLabel = "MS", description = "Sets linger.ms.")
    private @Nullable Long lingerMs;

    @Option(names = "--message-send-max-retries", paramLabel = "N", description = "Sets retries.")
    private @Nullable Integer retries;

    @Option(names = "--retry-backoff-ms", paramLabel = "MS", description = "Sets retry.backoff.ms.")
    private @Nullable Long retryBackoffMs;

    @Option(names = "--request-timeout-ms", paramLabel = "MS", description = "Sets request.timeout.ms.")
    private @Nullable Integer requestTimeoutMs;

    @Option(names = "--metadata-expiry-ms", paramLabel = "MS", description = "Sets metadata.max.age.ms.")
    private @Nullable Long metadataExpiryMs;

    @Option(names = "--max-block-ms", paramLabel = "MS", description = "Sets max.block.ms.")
    private @Nullable Long maxBlockMs;

    @Option(names = "--max-memory-bytes", paramLabel = "BYTES", description = "Sets buffer.memory.")
    private @Nullable Long memoryBytes;

    @Option(names = "--socket-buffer-size", paramLabel = "BYTES", description = "Sets send.buffer.bytes.")
    private @Nullable Integer socketBufferBytes;

    public Map<String, Object> settings(boolean linesHaveKeys) {
        Map<String, Object> settings = new HashMap<>(Map.of("client.id", "console-producer"));
        settings.putAll(KeyValues.of(file, pairs));
        putIfGiven(settings, "compression.type", compression);
        putIfGiven(settings, "acks", acks);
        putIfGiven(settings, "batch.size", batchBytes);
        putIfGiven(settings, "batch.size", partitionMemoryBytes);
        putIfGiven(settings, "linger.ms", lingerMs);
        putIfGiven(settings, "retries", retries);
        putIfGiven(settings, "retry.backoff.ms", retryBackoffMs);
        putIfGiven(settings, "request.timeout.ms", requestTimeoutMs);
        putIfGiven(settings, "metadata.max.age.ms", metadataExpiryMs);
        putIfGiven(settings, "max.block.ms", maxBlockMs);
        putIfGiven(settings, "buffer.memory", memoryBytes);
        putIfGiven(settings, "send.buffer.bytes", socketBufferBytes);
        if (!linesHaveKeys && KEYS_AGAINST_LARGE_BATCHES.stream().noneMatch(settings::containsKey)) {
            settings.putIfAbsent("batch.size", KEYLESS_BATCH_BYTES);
        }
        return settings;
    }

    /** From settings that a producer has accepted. */
    public static int maxRequestBytes(Map<String, Object> settings) {
        return Integer.parseInt(settings.getOrDefault("max.request.size", DEFAULT_MAX_REQUEST_BYTES)
                .toString()
                .strip());
    }

    private static void putIfGiven(Map<String, Object> settings, String key, @Nullable Object value) {
        if (value != null) {
            settings.put(key, value);
        }
    }
}
