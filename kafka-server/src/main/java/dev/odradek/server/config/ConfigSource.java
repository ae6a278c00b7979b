package dev.odradek.server.config;

/** Where a value comes from. */
public enum ConfigSource {
    TOPIC(1),
    /** Set in ZooKeeper for this broker. */
    BROKER(2),
    /** Set in ZooKeeper for all brokers. */
    CLUSTER_DEFAULT(3),
    BROKER_FILE(4),
    DEFAULT(5),
    LOGGER(6);

    private final int wireId;

    ConfigSource(int wireId) {
        this.wireId = wireId;
    }

    /** The number that stands for this source in DescribeConfigs and CreateTopics. */
    public int wireId() {
        return wireId;
    }
}
