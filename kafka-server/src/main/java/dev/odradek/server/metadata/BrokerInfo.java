package dev.odradek.server.metadata;

import dev.odradek.network.HostPort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a broker tells the cluster about itself. */
public record BrokerInfo(
        int id, List<Endpoint> endpoints, @Nullable String rack) {
    /** Its address on the named listener, or null if it has no such listener. */
    public @Nullable HostPort addressOn(String listener) {
        for (Endpoint endpoint : endpoints) {
            if (endpoint.listener().equals(listener)) {
                return endpoint.address();
            }
        }
        return null;
    }
}
