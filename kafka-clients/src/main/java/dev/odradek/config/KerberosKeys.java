package dev.odradek.config;

/** The settings by which a client, or a broker as the client of another, uses Kerberos. */
public final class KerberosKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> SERVICE_NAME = TABLE.ofString("sasl.kerberos.service.name")
            .help("The first part of the brokers' Kerberos principals, such as kafka.");
    public static final Setting<Double> RENEW_WINDOW_FACTOR = TABLE.ofDouble("sasl.kerberos.ticket.renew.window.factor")
            .byDefault(0.8)
            .between(0, 1)
            .help("The share of a Kerberos ticket's life after which it is renewed.");
    public static final Setting<Double> RENEW_JITTER = TABLE.ofDouble("sasl.kerberos.ticket.renew.jitter")
            .byDefault(0.05)
            .between(0, 1)
            .help("The most that chance adds to that share.");
    public static final Setting<Long> MIN_TIME_BEFORE_RELOGIN = TABLE.ofLong("sasl.kerberos.min.time.before.relogin")
            .byDefault(60_000L)
            .atLeast(0)
            .help("The pause, in milliseconds, between two tries to renew a Kerberos ticket.");

    static {
        TABLE.ofString("sasl.kerberos.kinit.cmd")
                .withoutEffect("tickets are renewed in memory, and no command is run")
                .help("The command by which Apache Kafka renews a ticket cache.");
    }

    private KerberosKeys() {}
}
