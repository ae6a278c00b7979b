package dev.odradek.server.auth;

import dev.odradek.common.security.auth.KafkaPrincipal;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.Objects;

/** Who is at the other end of a connection, and how the broker knows. */
public record Identity(KafkaPrincipal principal, Proof proof) {
    public static final Identity ANONYMOUS = new Identity(KafkaPrincipal.ANONYMOUS, Proof.NONE);

    private static final AttributeKey<Identity> OF_CONNECTION = AttributeKey.valueOf(Identity.class, "identity");

    public enum Proof {
        NONE,
        CERTIFICATE,
        SASL,
        DELEGATION_TOKEN
    }

    public static Identity of(Channel connection) {
        return Objects.requireNonNullElse(connection.attr(OF_CONNECTION).get(), ANONYMOUS);
    }

    public void assignTo(Channel connection) {
        connection.attr(OF_CONNECTION).set(this);
    }
}
