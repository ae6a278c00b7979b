package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.Optional;

/** The broker's keys for delegation tokens. */
public final class TokenKeys {
    static final SettingTable TABLE = new SettingTable();

    private static final Setting<String> SECRET_KEY = TABLE.ofPassword("delegation.token.secret.key")
            .help("The secret from which tokens are made, the same on every broker. Without it there are no tokens.");
    private static final Setting<String> MASTER_KEY = TABLE.ofPassword("delegation.token.master.key")
            .help("An older name for delegation.token.secret.key, which counts if that is not set.");
    public static final Setting<Long> MAX_LIFETIME_MS = TABLE.ofLong("delegation.token.max.lifetime.ms")
            .byDefault(604_800_000L)
            .atLeast(1)
            .help("The longest that renewals can keep a token alive.");
    public static final Setting<Long> EXPIRY_TIME_MS = TABLE.ofLong("delegation.token.expiry.time.ms")
            .byDefault(86_400_000L)
            .atLeast(1)
            .help("How long a token lasts after its creation, and after a renewal that names no period.");
    public static final Setting<Long> EXPIRY_CHECK_INTERVAL_MS = TABLE.ofLong(
                    "delegation.token.expiry.check.interval.ms")
            .byDefault(3_600_000L)
            .atLeast(1)
            .help("How often the controller removes expired tokens from ZooKeeper.");
    public static final Setting<Integer> MAX_COUNT = TABLE.ofInt("delegation.token.max.count")
            .byDefault(20_000)
            .atLeast(1)
            .help("The most tokens that the cluster holds. Not in Kafka.");

    private TokenKeys() {}

    /** Empty if tokens are off. */
    public static Optional<String> secret(BrokerConfig config) {
        return config.find(SECRET_KEY).or(() -> config.find(MASTER_KEY)).filter(secret -> !secret.isEmpty());
    }
}
