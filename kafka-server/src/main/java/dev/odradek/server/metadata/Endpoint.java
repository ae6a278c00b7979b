package dev.odradek.server.metadata;

import dev.odradek.network.HostPort;

/** Where a broker is reached on one listener. {@code securityProtocol} is a name such as {@code PLAINTEXT}. */
public record Endpoint(String listener, HostPort address, String securityProtocol) {
    @Override
    public String toString() {
        return listener + "://" + address;
    }
}
