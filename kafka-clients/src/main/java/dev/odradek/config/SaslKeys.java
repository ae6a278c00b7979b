package dev.odradek.config;

import dev.odradek.common.config.SaslConfigs;

/** The SASL keys that clients and brokers share. */
public final class SaslKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final String BUILT_IN_ONLY = "Only the names of Kafka's own classes are taken.";

    static {
        TABLE.ofPassword(SaslConfigs.SASL_JAAS_CONFIG)
                .help(
                        "The [JAAS entry](security/sasl.md#jaas-entries), for a broker with `listener.name.LISTENER.MECHANISM.` in front.");
        TABLE.ofString(SaslConfigs.SASL_LOGIN_CLASS).help(BUILT_IN_ONLY);
        TABLE.ofString(SaslConfigs.SASL_LOGIN_CALLBACK_HANDLER_CLASS).help(BUILT_IN_ONLY);
        TABLE.ofString(SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS).help(BUILT_IN_ONLY);
    }

    private SaslKeys() {}
}
