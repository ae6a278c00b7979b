package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;

/** The broker's keys for compaction. */
public final class CleanerKeys {
    static final SettingTable TABLE = new SettingTable();

    public static final Setting<Boolean> LOG_CLEANER_ENABLE = TABLE.ofBoolean("log.cleaner.enable")
            .byDefault(true)
            .help("Compacts the topics that ask for it. Without it the internal topics grow for ever.");
    public static final Setting<Integer> LOG_CLEANER_THREADS = TABLE.ofInt("log.cleaner.threads")
            .live()
            .byDefault(1)
            .between(0, 1024)
            .help("How many partitions are compacted at once.");
    public static final Setting<Long> LOG_CLEANER_DEDUPE_BUFFER_SIZE = TABLE.ofLong("log.cleaner.dedupe.buffer.size")
            .live()
            .byDefault(64L << 20)
            .atLeast(1)
            .help("The most memory that all compactions together use for keys, up to a quarter of the heap."
                    + " Kafka's default is twice this.");
    public static final Setting<Long> LOG_CLEANER_BACKOFF_MS = TABLE.ofLong("log.cleaner.backoff.ms")
            .live()
            .byDefault(15_000L)
            .atLeast(0)
            .help("The pause when there is nothing to compact.");
    public static final Setting<Double> LOG_CLEANER_IO_MAX_BYTES_PER_SECOND = TABLE.ofDouble(
                    "log.cleaner.io.max.bytes.per.second")
            .live()
            .byDefault(Double.MAX_VALUE)
            .atLeast(1)
            .help("The most that all compactions together read and write in a second.");

    private CleanerKeys() {}
}
