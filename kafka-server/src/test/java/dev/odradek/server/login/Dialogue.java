package dev.odradek.server.login;

import dev.odradek.security.sasl.ClientMechanism;
import java.io.IOException;
import java.util.Objects;

/** Passes the tokens of one login back and forth, without a connection. */
final class Dialogue {
    private Dialogue() {}

    /** The broker's last step. */
    static ServerMechanism.Step between(ClientMechanism client, ServerMechanism server) throws IOException {
        ClientMechanism.Attempt asking = client.begin("localhost");
        ServerMechanism.Attempt answering = server.begin();
        ServerMechanism.Step step = ServerMechanism.Step.challenge(new byte[0]);
        byte[] token;
        while ((token = asking.respond(Objects.requireNonNullElse(step.reply(), new byte[0]))) != null) {
            step = answering.evaluate(token);
        }
        return step;
    }
}
