package dev.odradek.server.config;

import dev.odradek.config.SaslKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.List;

/** The broker's keys for SASL that hold for every mechanism. */
public final class LoginKeys {
    static final SettingTable TABLE = new SettingTable();

    private static final String[] MECHANISMS = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "GSSAPI"};

    public static final Setting<List<String>> ENABLED_MECHANISMS = TABLE.ofList("sasl.enabled.mechanisms")
            .byDefault(List.of("GSSAPI"))
            .oneOf(MECHANISMS)
            .help("What clients may [log in](security/sasl.md) by on a SASL listener.");
    public static final Setting<String> INTER_BROKER_MECHANISM = TABLE.ofString("sasl.mechanism.inter.broker.protocol")
            .byDefault("GSSAPI")
            .oneOf(MECHANISMS)
            .help("What brokers log in to each other by, if their listener has SASL.");
    public static final Setting<Long> MAX_REAUTH_MS = TABLE.ofLong("connections.max.reauth.ms")
            .byDefault(0L)
            .atLeast(0)
            .help("How soon a connection must log in again. With 0, only when its token expires.");
    public static final Setting<Integer> FAILURE_DELAY_MS = TABLE.ofInt("connection.failed.authentication.delay.ms")
            .byDefault(100)
            .atLeast(0)
            .help("How long the answer to a failed SASL login is held back.");
    public static final Setting<Integer> MAX_RECEIVE_BYTES = TABLE.ofInt("sasl.server.max.receive.size")
            .byDefault(524_288)
            .atLeast(1)
            .help("The largest request that a connection may send before it has logged in.");
    public static final Setting<Integer> LOGIN_TIMEOUT_MS = TABLE.ofInt("sasl.server.login.timeout.ms")
            .byDefault(30_000)
            .atLeast(1)
            .help("A connection that has not logged in by then is closed. Not in Kafka.");

    static {
        TABLE.ofString("sasl.server.callback.handler.class").help(SaslKeys.BUILT_IN_ONLY);
        SaslKeys.TABLE.all().forEach(TABLE::add);
    }

    private LoginKeys() {}
}
