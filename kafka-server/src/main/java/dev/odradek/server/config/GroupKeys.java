package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;

/** The broker's keys for consumer groups and their offsets. */
public final class GroupKeys {
    static final SettingTable TABLE = new SettingTable();

    public static final Setting<Integer> OFFSETS_TOPIC_NUM_PARTITIONS = TABLE.ofInt("offsets.topic.num.partitions")
            .byDefault(50)
            .atLeast(1)
            .help("The partitions of __consumer_offsets when it is created.");
    public static final Setting<Integer> OFFSETS_TOPIC_REPLICATION_FACTOR = TABLE.ofShort(
                    "offsets.topic.replication.factor")
            .byDefault(3)
            .atLeast(1)
            .help("The replicas of __consumer_offsets. Groups do not work until this many brokers have been up"
                    + " at once.");
    public static final Setting<Integer> OFFSETS_TOPIC_SEGMENT_BYTES = TABLE.ofInt("offsets.topic.segment.bytes")
            .byDefault(100 << 20)
            .atLeast(14)
            .help("The segment size of __consumer_offsets when it is created.");
    public static final Setting<Integer> OFFSETS_COMMIT_TIMEOUT_MS = TABLE.ofInt("offsets.commit.timeout.ms")
            .byDefault(5000)
            .atLeast(1)
            .help("How long a commit may wait for its replicas.");
    public static final Setting<Integer> OFFSETS_RETENTION_MINUTES = TABLE.ofInt("offsets.retention.minutes")
            .byDefault(10_080)
            .atLeast(1)
            .help("How long a group's offsets are kept once no member reads their topic.");
    public static final Setting<Long> OFFSETS_RETENTION_CHECK_INTERVAL_MS = TABLE.ofLong(
                    "offsets.retention.check.interval.ms")
            .byDefault(600_000L)
            .atLeast(1)
            .help("How often expired offsets, and groups with neither members nor offsets, are removed.");
    public static final Setting<Integer> OFFSET_METADATA_MAX_BYTES = TABLE.ofInt("offset.metadata.max.bytes")
            .byDefault(4096)
            .atLeast(0)
            .help("The longest note that a consumer may commit with an offset.");
    public static final Setting<Integer> GROUP_MIN_SESSION_TIMEOUT_MS = TABLE.ofInt("group.min.session.timeout.ms")
            .byDefault(6000)
            .atLeast(0)
            .help("The shortest session timeout that a member may ask for.");
    public static final Setting<Integer> GROUP_MAX_SESSION_TIMEOUT_MS = TABLE.ofInt("group.max.session.timeout.ms")
            .byDefault(1_800_000)
            .atLeast(0)
            .help("The longest session timeout that a member may ask for.");
    public static final Setting<Integer> GROUP_MAX_SIZE = TABLE.ofInt("group.max.size")
            .byDefault(Integer.MAX_VALUE)
            .atLeast(1)
            .help("The most members in one group.");
    public static final Setting<Integer> GROUP_INITIAL_REBALANCE_DELAY_MS = TABLE.ofInt(
                    "group.initial.rebalance.delay.ms")
            .byDefault(3000)
            .atLeast(0)
            .help("How long an empty group waits for more members before its first assignment.");

    private GroupKeys() {}
}
