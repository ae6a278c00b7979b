package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.protocol.WireWriter;
import java.util.List;
import java.util.Map;

/** The consumer's settings. */
final class ConsumerKeys {
    static final SettingTable TABLE =
            ClientKeys.tableWith(ClientKeys.METADATA_MAX_AGE_MS, ClientKeys.DEFAULT_API_TIMEOUT_MS);

    static final Setting<String> KEY_DESERIALIZER = TABLE.ofString(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG)
            .help("The class of the Deserializer for keys, unless the constructor is given one.");
    static final Setting<String> VALUE_DESERIALIZER = TABLE.ofString(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG)
            .help("The class of the Deserializer for values, unless the constructor is given one.");
    static final Setting<String> GROUP_ID = TABLE.ofString(ConsumerConfig.GROUP_ID_CONFIG)
            .allowing("a name of 1 to 32767 bytes", id -> !id.isEmpty() && WireWriter.fits(id))
            .help("The group with which to share partitions and keep offsets. Subscribing and committing need one.");
    static final Setting<String> GROUP_INSTANCE_ID = TABLE.ofString(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)
            .allowing("1 to 249 letters, digits, '.', '_' and '-'", id -> id.matches("[a-zA-Z0-9._-]{1,249}"))
            .help("A lasting name in the group. A restart within session.timeout.ms then causes no rebalance.");
    static final Setting<String> CLIENT_RACK = TABLE.ofString(ConsumerConfig.CLIENT_RACK_CONFIG)
            .allowing("at most 32767 bytes", WireWriter::fits)
            .help("Where this consumer runs. A leader may then send it to a replica with the same broker.rack.");
    static final Setting<List<String>> INTERCEPTOR_CLASSES = TABLE.ofList(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG)
            .byDefault(List.of())
            .help("The classes of the ConsumerInterceptors, in the order in which they see the records.");
    static final Setting<Integer> SESSION_TIMEOUT_MS = TABLE.ofInt(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG)
            .byDefault(45_000)
            .atLeast(1)
            .help("How long the group waits for a heartbeat before it gives this consumer's partitions to others.");
    static final Setting<Integer> HEARTBEAT_INTERVAL_MS = TABLE.ofInt(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG)
            .byDefault(3000)
            .atLeast(1)
            .help("The time between heartbeats, which also bring the news of a rebalance.");
    static final Setting<Integer> MAX_POLL_INTERVAL_MS = TABLE.ofInt(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG)
            .byDefault(300_000)
            .atLeast(1)
            .help("How long the application may go without polling before the consumer leaves its group.");
    static final Setting<Integer> MAX_POLL_RECORDS = TABLE.ofInt(ConsumerConfig.MAX_POLL_RECORDS_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_MAX_POLL_RECORDS)
            .atLeast(1)
            .help("The most records that one poll returns.");
    static final Setting<List<String>> ASSIGNMENT_STRATEGY = TABLE.ofList(
                    ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG)
            .byDefault(List.of(RangeAssignor.class.getName(), CooperativeStickyAssignor.class.getName()))
            .help("The classes of the assignors to offer the group, the preferred one first.");
    static final Setting<Boolean> ENABLE_AUTO_COMMIT = TABLE.ofBoolean(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG)
            .byDefault(true)
            .help("Whether poll and close commit what earlier polls returned. Without a group it is off.");
    static final Setting<Integer> AUTO_COMMIT_INTERVAL_MS = TABLE.ofInt(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG)
            .byDefault(5000)
            .atLeast(0)
            .help("The time between automatic commits.");
    static final Setting<String> AUTO_OFFSET_RESET = TABLE.ofString(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG)
            .byDefault("latest")
            .oneOf("earliest", "latest", "none")
            .help(
                    "Where to read when nothing is committed or the position is outside the log. With none, poll throws.");
    static final Setting<Integer> FETCH_MIN_BYTES = TABLE.ofInt(ConsumerConfig.FETCH_MIN_BYTES_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_FETCH_MIN_BYTES)
            .atLeast(0)
            .help("How many bytes a broker gathers before it answers a fetch, within fetch.max.wait.ms.");
    static final Setting<Integer> FETCH_MAX_BYTES = TABLE.ofInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_FETCH_MAX_BYTES)
            .atLeast(0)
            .help("The most bytes in one fetch, and fetched ahead. Unless it is set, 8 MiB do for both.");
    static final Setting<Integer> FETCH_MAX_WAIT_MS = TABLE.ofInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_FETCH_MAX_WAIT_MS)
            .atLeast(0)
            .help("How long a broker may wait for fetch.min.bytes.");
    static final Setting<Integer> MAX_PARTITION_FETCH_BYTES = TABLE.ofInt(
                    ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_MAX_PARTITION_FETCH_BYTES)
            .atLeast(0)
            .help("The most bytes of one partition in one fetch. A first batch that is larger still comes.");
    static final Setting<Boolean> ALLOW_AUTO_CREATE_TOPICS = TABLE.ofBoolean(
                    ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_ALLOW_AUTO_CREATE_TOPICS)
            .help("Whether asking for a missing topic creates it, where the brokers allow that.");
    static final Setting<Boolean> EXCLUDE_INTERNAL_TOPICS = TABLE.ofBoolean(
                    ConsumerConfig.EXCLUDE_INTERNAL_TOPICS_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_EXCLUDE_INTERNAL_TOPICS)
            .help("Whether patterns pass over topics such as __consumer_offsets.");
    private static final Setting<String> ISOLATION_LEVEL = TABLE.ofString(ConsumerConfig.ISOLATION_LEVEL_CONFIG)
            .byDefault(ConsumerConfig.DEFAULT_ISOLATION_LEVEL)
            .oneOf("read_uncommitted", "read_committed")
            .help("With read_committed, records of open and aborted transactions are not returned.");
    static final Setting<Boolean> CHECK_CRCS = TABLE.ofBoolean(ConsumerConfig.CHECK_CRCS_CONFIG)
            .byDefault(true)
            .help("Whether each batch is compared with its checksum.");

    private ConsumerKeys() {}

    /** As requests carry it. */
    static int isolationLevel(ClientSettings settings) {
        return settings.get(ISOLATION_LEVEL).equals("read_committed") ? 1 : 0;
    }

    /** Checks what no setting can check alone. */
    static ClientSettings read(Map<?, ?> given) {
        ClientSettings settings = new ClientSettings("consumer", TABLE, given);
        if (settings.get(HEARTBEAT_INTERVAL_MS) >= settings.get(SESSION_TIMEOUT_MS)) {
            throw new ConfigException(
                    HEARTBEAT_INTERVAL_MS.name(),
                    settings.get(HEARTBEAT_INTERVAL_MS),
                    "expected less than " + SESSION_TIMEOUT_MS + ", which is " + settings.get(SESSION_TIMEOUT_MS));
        }
        if (!settings.isSet(GROUP_ID) && settings.isSet(ENABLE_AUTO_COMMIT) && settings.get(ENABLE_AUTO_COMMIT)) {
            throw new ConfigException(ENABLE_AUTO_COMMIT.name(), true, "committing needs a " + GROUP_ID);
        }
        return settings;
    }
}
