package dev.odradek.security;

import dev.odradek.security.kerberos.GssapiClient;
import dev.odradek.security.oauth.OAuthBearerClient;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.Mechanism;
import dev.odradek.security.sasl.PlainClient;
import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramClient;

/** Where each mechanism's client side is registered. */
final class ClientMechanisms {
    private ClientMechanisms() {}

    static ClientMechanism create(Mechanism mechanism, ClientMechanism.Setup setup) {
        return switch (mechanism) {
            case PLAIN -> new PlainClient(setup.jaas());
            case SCRAM_SHA_256 -> new ScramClient(Scram.SHA_256, setup.jaas());
            case SCRAM_SHA_512 -> new ScramClient(Scram.SHA_512, setup.jaas());
            case OAUTHBEARER -> new OAuthBearerClient(setup);
            case GSSAPI -> new GssapiClient(setup);
        };
    }
}
