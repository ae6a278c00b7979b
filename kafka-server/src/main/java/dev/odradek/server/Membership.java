package dev.odradek.server;

import dev.odradek.network.HostPort;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.Listener;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.network.ServerSockets;
import dev.odradek.server.zk.Evictions;
import dev.odradek.server.zk.IdHolder;
import dev.odradek.server.zk.KRaftSigns;
import dev.odradek.server.zk.Registration;
import dev.odradek.server.zk.SessionLease;
import dev.odradek.server.zk.ZkClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A broker's place in its cluster.
 *
 * @param evictions null if {@code broker.eviction.enable} is false
 */
record Membership(
        ZkClient zk,
        String clusterId,
        BrokerInfo self,
        Registration registration,
        SessionLease lease,
        @Nullable Evictions evictions) {

    /** Settles the cluster's id and the broker's, and refuses an id that a running broker holds. Does not register. */
    static Membership prepare(
            BrokerConfig config,
            ZkClient zk,
            LogStore logs,
            ServerSockets sockets,
            Metrics metrics,
            Consumer<String> onFatal) {
        zk.moveIn();
        KRaftSigns.watch(zk, onFatal);
        String clusterId = zk.clusterId(logs.clusterId());
        BrokerInfo self = new BrokerInfo(
                brokerId(config, logs, zk),
                endpoints(config, sockets),
                config.find(BrokerKeys.BROKER_RACK).orElse(null));
        Registration registration = new Registration(zk, lost -> onFatal.accept(String.valueOf(lost.getMessage())));
        Evictions evictions =
                config.get(BrokerKeys.BROKER_EVICTION_ENABLE) ? new Evictions(zk, self.id(), metrics) : null;
        new IdHolder(zk, self).settle(evictions);
        return new Membership(zk, clusterId, self, registration, new SessionLease(zk, self.id()), evictions);
    }

    int id() {
        return self.id();
    }

    /** -1 until registered. */
    long epoch() {
        return registration.epoch();
    }

    void register() {
        registration.register(self);
        lease.start();
    }

    private static int brokerId(BrokerConfig config, LogStore logs, ZkClient zk) {
        int configured = config.get(BrokerKeys.BROKER_ID);
        if (configured >= 0) {
            return configured;
        }
        return logs.brokerId().orElseGet(() -> zk.generateBrokerId(config.get(BrokerKeys.RESERVED_BROKER_MAX_ID)));
    }

    private static List<Endpoint> endpoints(BrokerConfig config, ServerSockets sockets) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Listener listener : config.advertisedListeners()) {
            HostPort address = listener.address();
            int port = address.port() == 0 ? sockets.port(listener.name()) : address.port();
            endpoints.add(new Endpoint(
                    listener.name(),
                    new HostPort(address.host(), port),
                    listener.protocol().name()));
        }
        return List.copyOf(endpoints);
    }
}
