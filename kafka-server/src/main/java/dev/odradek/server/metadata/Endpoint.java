package dev.odradek.server.metadata;

import dev.odradek.network.HostPort;
import java.util.List;

/** Where a broker is reached on one listener. {@code securityProtocol} is a name such as {@code PLAINTEXT}. */
public record Endpoint(String listener, HostPort address, String securityProtocol) {
    /** Those that an endpoint can have, by their number on the wire. */
    public static final List<String> SECURITY_PROTOCOLS = List.of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");

    @Override
    public String toString() {
        return listener + "://" + address;
    }
}
