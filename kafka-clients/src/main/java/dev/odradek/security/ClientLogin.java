package dev.odradek.security;

import static dev.odradek.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static dev.odradek.common.config.SaslConfigs.SASL_MECHANISM;

import dev.odradek.common.config.ConfigException;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.Jaas;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.Mechanism;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How one client, or one broker toward the others, logs in. Thread-safe. */
public final class ClientLogin implements AutoCloseable {
    private static final String CLIENT_SECTION = "KafkaClient";

    private final Mechanism mechanism;
    private final ClientMechanism side;

    /** Throws a ConfigException for settings that cannot work. */
    public ClientLogin(Mechanism mechanism, JaasEntry jaas, Map<String, String> settings) {
        mechanism.checkClassesIn(settings);
        this.mechanism = mechanism;
        this.side = ClientMechanisms.create(mechanism, new ClientMechanism.Setup(jaas, settings));
    }

    /** From all of a client's settings, and the JAAS file if they have no entry. */
    public static ClientLogin ofClient(Map<String, String> settings) {
        String name = settings.getOrDefault(SASL_MECHANISM, Mechanism.GSSAPI.toString())
                .strip();
        Mechanism mechanism = Mechanism.named(name)
                .orElseThrow(() -> new ConfigException(
                        SASL_MECHANISM, name, "expected one of " + Arrays.toString(Mechanism.values())));
        String inline = settings.getOrDefault(SASL_JAAS_CONFIG, "");
        List<JaasEntry> entries =
                inline.isBlank() ? Jaas.section(CLIENT_SECTION) : List.of(Jaas.parse(SASL_JAAS_CONFIG, inline));
        if (entries.isEmpty()) {
            throw new ConfigException("security.protocol asks for SASL, but nothing says who logs in. Set "
                    + SASL_JAAS_CONFIG + ", or give a JAAS file with a section " + CLIENT_SECTION);
        }
        JaasEntry entry = entryFor(mechanism, entries)
                .orElseThrow(() -> new ConfigException(SASL_MECHANISM + " is " + mechanism
                        + (settings.containsKey(SASL_MECHANISM) ? "" : " by default") + ", which needs "
                        + mechanism.loginModule() + " and not " + entries.get(0) + ". Change one of them"));
        return new ClientLogin(mechanism, entry, settings);
    }

    /** As in Kafka, PLAIN and SCRAM each take the name and password of the other's login module. */
    public static Optional<JaasEntry> entryFor(Mechanism mechanism, List<JaasEntry> entries) {
        List<Mechanism> suitable = switch (mechanism) {
            case PLAIN, SCRAM_SHA_256, SCRAM_SHA_512 -> List.of(mechanism, Mechanism.PLAIN, Mechanism.SCRAM_SHA_256);
            case OAUTHBEARER, GSSAPI -> List.of(mechanism);
        };
        List<JaasEntry> found = suitable.stream()
                .flatMap(owner -> owner.entryIn(entries).stream())
                .toList();
        return found.stream()
                .filter(entry -> entry.options().containsKey("username"))
                .findFirst()
                .or(() -> found.stream().findFirst());
    }

    public Mechanism mechanism() {
        return mechanism;
    }

    /** See {@link ClientMechanism#begin}. */
    public ClientMechanism.Attempt begin(String brokerHost) throws IOException {
        return side.begin(brokerHost);
    }

    @Override
    public void close() {
        side.close();
    }
}
