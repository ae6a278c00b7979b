package dev.odradek.server.login;

import static dev.odradek.common.config.SaslConfigs.SASL_JAAS_CONFIG;

import dev.odradek.common.config.ConfigException;
import dev.odradek.security.ClientLogin;
import dev.odradek.security.sasl.Jaas;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.Mechanism;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.ListenerKeys;
import dev.odradek.server.config.LoginKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A broker's settings as they hold for one mechanism on one listener. What cannot work is a ConfigException. */
final class MechanismSettings {
    private static final String SERVER_SECTION = "KafkaServer";

    final Mechanism mechanism;

    private final String listener;
    private final Map<String, String> values;
    private final boolean hasOwnEntry;
    private final String jaasKey;

    MechanismSettings(BrokerConfig config, String listener, String mechanismName) {
        this.listener = listener;
        mechanism = Mechanism.named(mechanismName).orElseThrow();
        String prefix = mechanismName.toLowerCase(Locale.ROOT) + ".";
        Map<String, String> given = config.listenerValues(listener).all();
        values = new HashMap<>(given);
        given.forEach((key, value) -> {
            if (key.regionMatches(true, 0, prefix, 0, prefix.length())) {
                values.put(key.substring(prefix.length()), value);
            }
        });
        hasOwnEntry = given.keySet().stream().anyMatch((prefix + SASL_JAAS_CONFIG)::equalsIgnoreCase);
        jaasKey = ListenerKeys.prefixOf(listener) + prefix + SASL_JAAS_CONFIG;
    }

    ServerMechanism.Setup forServer() {
        mechanism.checkClassesIn(values);
        return new ServerMechanism.Setup(listener, mechanism.entryIn(jaasEntries()), values);
    }

    ClientLogin forClient() {
        JaasEntry entry = ClientLogin.entryFor(mechanism, jaasEntries())
                .orElseThrow(() -> new ConfigException("Brokers log in to each other by " + mechanism
                        + ", but no JAAS entry says as whom. Set " + jaasKey + " to an entry of "
                        + mechanism.loginModule() + ", or change " + LoginKeys.INTER_BROKER_MECHANISM));
        return new ClientLogin(mechanism, entry, values);
    }

    long maxReauthMs() {
        return LoginKeys.MAX_REAUTH_MS.parse(values.getOrDefault(LoginKeys.MAX_REAUTH_MS.name(), "0"));
    }

    /** Kafka passes over a sasl.jaas.config without the mechanism's prefix, so that never wins over the file. */
    private List<JaasEntry> jaasEntries() {
        String inline = values.getOrDefault(SASL_JAAS_CONFIG, "");
        if (hasOwnEntry && !inline.isEmpty()) {
            return List.of(Jaas.parse(jaasKey, inline));
        }
        for (String section : List.of(listener.toLowerCase(Locale.ROOT) + "." + SERVER_SECTION, SERVER_SECTION)) {
            List<JaasEntry> entries = Jaas.section(section);
            if (!entries.isEmpty()) {
                return entries;
            }
        }
        return inline.isEmpty() ? List.of() : List.of(Jaas.parse(SASL_JAAS_CONFIG, inline));
    }
}
