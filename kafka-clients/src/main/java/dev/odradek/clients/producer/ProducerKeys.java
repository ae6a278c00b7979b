package dev.odradek.clients.producer;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.List;

/** The producer's settings. */
final class ProducerKeys {
    static final SettingTable TABLE = ClientKeys.tableWith(ClientKeys.METADATA_MAX_AGE_MS);

    static final Setting<String> KEY_SERIALIZER = TABLE.ofString(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG)
            .help("The class of the Serializer for keys, unless the constructor is given one.");
    static final Setting<String> VALUE_SERIALIZER = TABLE.ofString(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG)
            .help("The class of the Serializer for values, unless the constructor is given one.");
    static final Setting<String> ACKS = TABLE.ofString(ProducerConfig.ACKS_CONFIG)
            .byDefault("all")
            .oneOf("all", "-1", "0", "1")
            .help(
                    "Who must have a record before it counts as sent: all in-sync replicas, the leader (1) or nobody (0).");
    static final Setting<Integer> BATCH_SIZE = TABLE.ofInt(ProducerConfig.BATCH_SIZE_CONFIG)
            .byDefault(16_384)
            .atLeast(0)
            .help("The bytes, before compression, at which a batch is full. A larger record travels alone.");
    static final Setting<Integer> LINGER_MS = TABLE.ofInt(ProducerConfig.LINGER_MS_CONFIG)
            .byDefault(5)
            .atLeast(0)
            .help("How long a batch that is not full waits for more records.");
    static final Setting<String> COMPRESSION_TYPE = TABLE.ofString(ProducerConfig.COMPRESSION_TYPE_CONFIG)
            .byDefault("none")
            .oneOf("none", "gzip", "snappy", "lz4", "zstd")
            .help("How batches are compressed.");
    static final Setting<Long> BUFFER_MEMORY = TABLE.ofLong(ProducerConfig.BUFFER_MEMORY_CONFIG)
            .byDefault(32L << 20)
            .atLeast(0)
            .help("The bytes of direct memory for batches that are not yet acknowledged. At most 2 GiB are used.");
    static final Setting<Long> MAX_BLOCK_MS = TABLE.ofLong(ProducerConfig.MAX_BLOCK_MS_CONFIG)
            .byDefault(60_000L)
            .atLeast(0)
            .help("How long a call waits for a topic's metadata, for memory or for a transaction's coordinator.");
    static final Setting<Integer> RETRIES = TABLE.ofInt(ProducerConfig.RETRIES_CONFIG)
            .byDefault(Integer.MAX_VALUE)
            .atLeast(0)
            .help("How often a batch is sent again after a passing failure, within delivery.timeout.ms.");
    static final Setting<Integer> DELIVERY_TIMEOUT_MS = TABLE.ofInt(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG)
            .byDefault(120_000)
            .atLeast(0)
            .help("How long after its send a record has either succeeded or failed.");
    static final Setting<Integer> MAX_REQUEST_SIZE = TABLE.ofInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG)
            .byDefault(1 << 20)
            .atLeast(0)
            .help("The most bytes of batches in one request, and so the largest record.");
    static final Setting<Integer> MAX_IN_FLIGHT = TABLE.ofInt(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION)
            .byDefault(5)
            .atLeast(1)
            .help("How many requests to one broker may await their answers.");
    static final Setting<Boolean> ENABLE_IDEMPOTENCE = TABLE.ofBoolean(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG)
            .byDefault(true)
            .help(
                    "Whether retries neither duplicate nor reorder. Unless it is set, it gives way to settings that rule it out.");
    static final Setting<Long> METADATA_MAX_IDLE_MS = TABLE.ofLong(ProducerConfig.METADATA_MAX_IDLE_CONFIG)
            .byDefault(300_000L)
            .atLeast(5000)
            .help("How long after its last record a topic's metadata is still refreshed.");
    static final Setting<String> PARTITIONER_CLASS = TABLE.ofString(ProducerConfig.PARTITIONER_CLASS_CONFIG)
            .help(
                    "The class of a Partitioner. Without one, a key is hashed, and records without a key stick together.");
    static final Setting<Boolean> IGNORE_KEYS = TABLE.ofBoolean(ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG)
            .byDefault(false)
            .help("Whether records with a key are placed like those without. A partitioner.class overrides this.");
    static final Setting<List<String>> INTERCEPTOR_CLASSES = TABLE.ofList(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG)
            .byDefault(List.of())
            .help("The classes of the ProducerInterceptors, in the order in which they see a record.");
    static final Setting<String> TRANSACTIONAL_ID = TABLE.ofString(ProducerConfig.TRANSACTIONAL_ID_CONFIG)
            .allowing("a name, or no such setting for a producer without transactions", value -> !value.isEmpty())
            .help("Makes the producer transactional. A later producer of the same name fences this one.");
    static final Setting<Integer> TRANSACTION_TIMEOUT_MS = TABLE.ofInt(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG)
            .byDefault(60_000)
            .atLeast(1)
            .help("How long a transaction may stay open before the coordinator aborts it and fences the producer.");

    private ProducerKeys() {}
}
