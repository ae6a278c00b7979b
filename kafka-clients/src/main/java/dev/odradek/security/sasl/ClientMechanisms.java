package dev.odradek.security.sasl;

import dev.odradek.common.config.ConfigException;

/** Where each mechanism's client side is registered. */
final class ClientMechanisms {
    private ClientMechanisms() {}

    static ClientMechanism create(Mechanism mechanism, ClientMechanism.Setup setup) {
        return switch (mechanism) {
            case PLAIN -> new PlainClient(setup.jaas());
            case SCRAM_SHA_256 -> new ScramClient(Scram.SHA_256, setup.jaas());
            case SCRAM_SHA_512 -> new ScramClient(Scram.SHA_512, setup.jaas());
            default -> throw new ConfigException("This client does not have the SASL mechanism " + mechanism);
        };
    }
}
