package dev.odradek.server.config;

import dev.odradek.common.security.auth.SecurityProtocol;
import dev.odradek.network.HostPort;

/** A named address, with the name in upper case. An empty host stands for every interface. */
public record Listener(String name, HostPort address, SecurityProtocol protocol) {
    @Override
    public String toString() {
        return name + "://" + address;
    }
}
