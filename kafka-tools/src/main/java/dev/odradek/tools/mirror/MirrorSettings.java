package dev.odradek.tools.mirror;

import static dev.odradek.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;
import static dev.odradek.clients.CommonClientConfigs.CLIENT_ID_CONFIG;

import dev.odradek.clients.consumer.ConsumerConfig;
import dev.odradek.clients.consumer.RangeAssignor;
import dev.odradek.clients.consumer.RoundRobinAssignor;
import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.producer.ProducerConfig;
import dev.odradek.tools.cli.ToolException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The clients' settings: the user's two files, over defaults that suit a mirror, and without what would lose data. */
public final class MirrorSettings {
    private static final String NAME = "mirror-maker";

    private static final Map<String, Object> CONSUMER_DEFAULTS = Map.of(
            CLIENT_ID_CONFIG,
            NAME,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest",
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            false,
            ConsumerConfig.METADATA_MAX_AGE_CONFIG,
            2000,
            // Ranges alone would give every topic of one partition to the same stream.
            ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
            List.of(RoundRobinAssignor.class.getName(), RangeAssignor.class.getName()));

    private static final Map<String, Object> PRODUCER_DEFAULTS = Map.of(
            CLIENT_ID_CONFIG,
            NAME,
            ProducerConfig.BATCH_SIZE_CONFIG,
            128 << 10,
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            64 << 20,
            // Whether a record is too large is for the target to say.
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
            32 << 20,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            120_000);

    private final Map<String, Object> consumer = new HashMap<>(CONSUMER_DEFAULTS);
    private final Map<String, Object> producer = new HashMap<>(PRODUCER_DEFAULTS);
    private final Consumer<String> warn;

    public MirrorSettings(Map<String, String> consumerFile, Map<String, String> producerFile, Consumer<String> warn) {
        this.warn = warn;
        consumer.putAll(consumerFile);
        producer.putAll(producerFile);
        requireBrokers(consumer, "--consumer.config", "source");
        requireBrokers(producer, "--producer.config", "target");
        settleConsumer();
        settleProducer();
    }

    private static void requireBrokers(Map<String, Object> settings, String option, String side) {
        if (text(settings, BOOTSTRAP_SERVERS_CONFIG).isEmpty()) {
            throw new ToolException(
                    "The file of " + option + " needs bootstrap.servers=HOST:PORT, for the " + side + " cluster.");
        }
    }

    private void settleConsumer() {
        if (is(consumer, ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "true")) {
            warn.accept("enable.auto.commit=true has no effect: only what the target has acknowledged is committed.");
        }
        consumer.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        // The partitions of a mirror that was killed stand still for one session.
        if (!consumer.containsKey(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG)) {
            consumer.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
            consumer.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        }
        warnOfConversion(consumer, ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG);
        warnOfConversion(consumer, ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);
    }

    private void settleProducer() {
        if (is(producer, ProducerConfig.ACKS_CONFIG, "0")) {
            throw new ToolException("With acks=0 the target acknowledges nothing, so nothing could be committed."
                    + " Remove acks from the file of --producer.config.");
        }
        if (producer.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
            throw new ToolException(
                    "The mirror writes no transactions. Remove transactional.id from the file of --producer.config.");
        }
        if (!isIdempotent()) {
            Object given = producer.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
            if (given != null && !given.toString().strip().equals("1")) {
                warn.accept(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION + " is 1 and not " + given
                        + ": with these settings a retry could otherwise reorder records.");
            }
        }
        warnOfConversion(producer, ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG);
        warnOfConversion(producer, ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG);
    }

    /** A value that is no number at all is left for the producer to refuse. */
    private boolean isIdempotent() {
        return !is(producer, ProducerConfig.ACKS_CONFIG, "1")
                && !is(producer, ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "false")
                && !is(producer, ProducerConfig.RETRIES_CONFIG, "0")
                && !text(producer, ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION)
                        .matches("[6-9]|[1-9]\\d+");
    }

    private void warnOfConversion(Map<String, Object> settings, String key) {
        if (settings.containsKey(key) && !text(settings, key).contains(".ByteArray")) {
            warn.accept(key + " has no effect: records are copied as bytes.");
        }
    }

    public Map<String, Object> sourceAdmin() {
        return connectionPart(consumer);
    }

    public Map<String, Object> targetAdmin() {
        return connectionPart(producer);
    }

    private static Map<String, Object> connectionPart(Map<String, Object> settings) {
        Map<String, Object> part = new HashMap<>(settings);
        part.keySet().retainAll(ClientKeys.tableWith().names());
        return part;
    }

    /** Mirrors that shared a group would each copy a part of the records, so each target gets its own by default. */
    public String group(String targetClusterId) {
        return consumer.getOrDefault(ConsumerConfig.GROUP_ID_CONFIG, NAME + "-" + targetClusterId)
                .toString();
    }

    Map<String, Object> consumer(String group, int stream) {
        Map<String, Object> settings = new HashMap<>(consumer);
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        for (String key : List.of(CLIENT_ID_CONFIG, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)) {
            settings.computeIfPresent(key, (unused, name) -> name.toString().strip() + "-" + stream);
        }
        return settings;
    }

    Map<String, Object> producer() {
        return producer;
    }

    /** Whether the user has asked the producer to choose the partitions. */
    boolean hasPartitioner() {
        return !text(producer, ProducerConfig.PARTITIONER_CLASS_CONFIG).isEmpty();
    }

    private static boolean is(Map<String, Object> settings, String key, String value) {
        return text(settings, key).equalsIgnoreCase(value);
    }

    private static String text(Map<String, Object> settings, String key) {
        return settings.getOrDefault(key, "").toString().strip();
    }
}
