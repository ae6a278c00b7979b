package dev.odradek.server.config;

/** Where a value comes from. */
public enum ConfigSource {
    TOPIC(1),
    BROKER_FILE(4),
    DEFAULT(5);

    private final int wireId;

    ConfigSource(int wireId) {
        this.wireId = wireId;
    }

    /** The number that stands for this source in DescribeConfigs and CreateTopics. */
    public int wireId() {
        return wireId;
    }
}
