package dev.odradek.server.zk;

import dev.odradek.server.metadata.BrokerInfo;

/**
 * A live broker.
 *
 * @param epoch the zxid that created its registration, which is higher after every restart or lost session
 */
public record RegisteredBroker(BrokerInfo info, long epoch) {
    public int id() {
        return info.id();
    }
}
