package dev.odradek.server.config;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The broker keys that give topic keys their defaults. They are read through {@link BrokerConfig#topicSettings}. */
final class TopicDefaults {
    static final SettingTable TABLE = new SettingTable();

    private static final Map<Setting<?>, List<Synonym>> SYNONYMS = new HashMap<>();
    private static final String RETENTION = "at least 1, or -1 for no limit";

    static {
        link(
                TopicKeys.RETENTION_MS,
                TABLE.ofLong("log.retention.ms")
                        .live()
                        .allowing(RETENTION, ms -> ms != 0)
                        .help("The default of retention.ms. It wins over the minutes and the hours."),
                MILLISECONDS);
        link(
                TopicKeys.RETENTION_MS,
                TABLE.ofInt("log.retention.minutes")
                        .allowing(RETENTION, minutes -> minutes != 0)
                        .help("The default of retention.ms, in minutes. It wins over the hours."),
                MINUTES);
        link(
                TopicKeys.RETENTION_MS,
                TABLE.ofInt("log.retention.hours")
                        .byDefault(168)
                        .allowing(RETENTION, hours -> hours != 0)
                        .help("The default of retention.ms, in hours."),
                HOURS);
        link(
                TopicKeys.SEGMENT_MS,
                TABLE.ofLong("log.roll.ms")
                        .live()
                        .atLeast(1)
                        .help("The default of segment.ms. It wins over the hours."),
                MILLISECONDS);
        link(
                TopicKeys.SEGMENT_MS,
                TABLE.ofInt("log.roll.hours").byDefault(168).atLeast(1).help("The default of segment.ms, in hours."),
                HOURS);
        link(
                TopicKeys.SEGMENT_JITTER_MS,
                TABLE.ofLong("log.roll.jitter.ms")
                        .live()
                        .atLeast(0)
                        .help("The default of segment.jitter.ms. It wins over the hours."),
                MILLISECONDS);
        link(
                TopicKeys.SEGMENT_JITTER_MS,
                TABLE.ofInt("log.roll.jitter.hours")
                        .byDefault(0)
                        .atLeast(0)
                        .help("The default of segment.jitter.ms, in hours."),
                HOURS);
        defaultOf(TopicKeys.MESSAGE_TIMESTAMP_DIFFERENCE_MAX_MS, "log.message.timestamp.difference.max.ms");
        defaultOf(TopicKeys.COMPRESSION_TYPE, "compression.type");
        defaultOf(TopicKeys.COMPRESSION_GZIP_LEVEL, "compression.gzip.level");
        defaultOf(TopicKeys.COMPRESSION_LZ4_LEVEL, "compression.lz4.level");
        defaultOf(TopicKeys.COMPRESSION_ZSTD_LEVEL, "compression.zstd.level");
        defaultOf(TopicKeys.DELETE_RETENTION_MS, "log.cleaner.delete.retention.ms");
        defaultOf(TopicKeys.MIN_CLEANABLE_DIRTY_RATIO, "log.cleaner.min.cleanable.ratio");
        defaultOf(TopicKeys.MIN_COMPACTION_LAG_MS, "log.cleaner.min.compaction.lag.ms");
        defaultOf(TopicKeys.MAX_COMPACTION_LAG_MS, "log.cleaner.max.compaction.lag.ms");
        defaultOf(TopicKeys.FLUSH_MESSAGES, "log.flush.interval.messages");
        defaultOf(TopicKeys.FLUSH_MS, "log.flush.interval.ms");
        link(
                TopicKeys.FLUSH_MS,
                TABLE.ofLong("log.flush.scheduler.interval.ms")
                        .byDefault(Long.MAX_VALUE)
                        .atLeast(0)
                        .help("Stands in for log.flush.interval.ms when that is unset."),
                MILLISECONDS);
        defaultOf(TopicKeys.PREALLOCATE, "log.preallocate");
        defaultOf(TopicKeys.MESSAGE_FORMAT_VERSION, "log.message.format.version");
        defaultOf(TopicKeys.MESSAGE_DOWNCONVERSION_ENABLE, "log.message.downconversion.enable");
        defaultOf(TopicKeys.LOCAL_RETENTION_MS, "log.local.retention.ms");
        defaultOf(TopicKeys.LOCAL_RETENTION_BYTES, "log.local.retention.bytes");
        defaultOf(TopicKeys.MIN_INSYNC_REPLICAS, "min.insync.replicas");
        defaultOf(TopicKeys.UNCLEAN_LEADER_ELECTION_ENABLE, "unclean.leader.election.enable");
        defaultOf(TopicKeys.RETENTION_BYTES, "log.retention.bytes");
        defaultOf(TopicKeys.CLEANUP_POLICY, "log.cleanup.policy");
        defaultOf(TopicKeys.SEGMENT_BYTES, "log.segment.bytes");
        defaultOf(TopicKeys.FILE_DELETE_DELAY_MS, "log.segment.delete.delay.ms");
        defaultOf(TopicKeys.SEGMENT_INDEX_BYTES, "log.index.size.max.bytes");
        defaultOf(TopicKeys.INDEX_INTERVAL_BYTES, "log.index.interval.bytes");
        defaultOf(TopicKeys.MAX_MESSAGE_BYTES, "message.max.bytes");
        defaultOf(TopicKeys.MESSAGE_TIMESTAMP_TYPE, "log.message.timestamp.type");
        defaultOf(TopicKeys.MESSAGE_TIMESTAMP_BEFORE_MAX_MS, "log.message.timestamp.before.max.ms");
        defaultOf(TopicKeys.MESSAGE_TIMESTAMP_AFTER_MAX_MS, "log.message.timestamp.after.max.ms");
    }

    private TopicDefaults() {}

    /** The broker keys that give {@code topicKey} its default, the strongest first. */
    static List<Synonym> synonymsOf(Setting<?> topicKey) {
        return SYNONYMS.getOrDefault(topicKey, List.of());
    }

    /** The keys that set the same as {@code brokerKey}, itself included, the strongest first. */
    static List<Setting<?>> rivalsOf(Setting<?> brokerKey) {
        for (List<Synonym> synonyms : SYNONYMS.values()) {
            List<Setting<?>> keys =
                    synonyms.stream().<Setting<?>>map(Synonym::brokerKey).toList();
            if (keys.contains(brokerKey)) {
                return keys;
            }
        }
        return List.of(brokerKey);
    }

    private static void defaultOf(Setting<?> topicKey, String name) {
        Setting<?> brokerKey = TABLE.like(name, topicKey)
                .live()
                .help(topicKey.help() + " A topic overrides it with " + topicKey + ".");
        add(topicKey, new Synonym(brokerKey, null));
    }

    private static void link(Setting<Long> topicKeyMs, Setting<? extends Number> brokerKey, TimeUnit unit) {
        add(topicKeyMs, new Synonym(brokerKey, unit));
    }

    private static void add(Setting<?> topicKey, Synonym synonym) {
        SYNONYMS.computeIfAbsent(topicKey, key -> new ArrayList<>()).add(synonym);
    }
}
