package dev.odradek.server.zk;

import dev.odradek.server.metadata.BrokerInfo;
import java.util.List;

/**
 * A live broker.
 *
 * @param epoch the zxid that created its registration, which is higher after every restart or lost session
 */
public record RegisteredBroker(BrokerInfo info, long epoch) {
    /** Those that an endpoint can have, by their number on the wire. */
    public static final List<String> SECURITY_PROTOCOLS = List.of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");

    public int id() {
        return info.id();
    }
}
