package dev.odradek.server;

import static dev.odradek.certificates.StoreFormat.JKS;
import static dev.odradek.certificates.StoreFormat.PEM;

import dev.odradek.certificates.Authority;
import dev.odradek.certificates.Certified;
import dev.odradek.network.HostPort;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** Two brokers with TLS between them. Broker 0 has the native engine where that loads, and broker 1 the JDK's. */
final class TlsBrokers implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final String LOCATION = "ssl.keystore.location";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();
    private final List<Broker> brokers = new ArrayList<>();
    private final Map<Integer, BrokerInfo> cluster = new HashMap<>();
    private final Path folder;
    private final Authority authority;

    TlsBrokers(Path folder, Authority authority) throws Exception {
        this.folder = folder;
        this.authority = authority;
        for (int id = 0; id < 2; id++) {
            BrokerConfig config = BrokerConfig.of(settings(id));
            storeGuardedListener(config, id);
            brokers.add(Broker.start(config, System.err::println));
        }
        for (Broker broker : brokers) {
            cluster.putAll(broker.when(view -> view.brokers().size() == 2, 60_000)
                    .get()
                    .brokers());
        }
    }

    /** Only ZooKeeper knows this listener's store, the password, and that clients must show a certificate. */
    private void storeGuardedListener(BrokerConfig config, int id) {
        Map<String, String> wanted = new HashMap<>(Map.of("listener.name.guarded.ssl.client.auth", "required"));
        authority
                .issue("CN=guarded", HOST)
                .keySettings(JKS)
                .forEach((key, value) -> wanted.put("listener.name.guarded." + key, value));
        try (ZkClient zk = TestZooKeeper.connect(config)) {
            new ConfigStore(zk)
                    .update(
                            ConfigEntity.broker(id),
                            stored -> config.passwords().encodeNew(stored, wanted));
        }
    }

    Map<String, String> settings(int id) throws Exception {
        Map<String, String> settings = new HashMap<>(authority.trustSettings(JKS));
        settings.putAll(authority.issue("CN=broker", HOST).keySettings(PEM));
        settings.put("broker.id", String.valueOf(id));
        settings.put("zookeeper.connect", zooKeeper.address());
        settings.put("log.dirs", folder.resolve("data-" + id).toString());
        settings.put("controlled.shutdown.enable", "false");
        settings.put(
                "listeners",
                "MUTUAL://%1$s:0,CONTROL://%1$s:0,OPEN://%1$s:0,QUICK://%1$s:0,PLAIN://%1$s:0,GUARDED://%1$s:0"
                        .formatted(HOST));
        settings.put(
                "listener.security.protocol.map",
                "MUTUAL:SSL,CONTROL:SSL,OPEN:SSL,QUICK:SSL,PLAIN:PLAINTEXT,GUARDED:SSL");
        settings.put("inter.broker.listener.name", "MUTUAL");
        settings.put("control.plane.listener.name", "CONTROL");
        settings.put("ssl.provider", id == 0 ? "" : "SunJSSE");
        settings.put("ssl.client.auth", "required");
        settings.put("ssl.principal.mapping.rules", "RULE:^CN=(\\w+)(,.*)?$/$1/L");
        settings.put("listener.name.open.ssl.client.auth", "none");
        settings.put(
                "listener.name.open." + LOCATION,
                Files.copy(Path.of(settings.get(LOCATION)), openKeys(id)).toString());
        settings.put("listener.name.quick.ssl.handshake.timeout.ms", "1");
        settings.put("listener.name.guarded.ssl.client.auth", "none");
        settings.put("listener.name.guarded." + LOCATION, "long-gone.pem");
        settings.put("password.encoder.secret", "encoder");
        settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
        settings.put("super.users", "User:broker;User:alice");
        return settings;
    }

    Path openKeys(int id) {
        return folder.resolve("open-" + id + ".pem");
    }

    HostPort address(int id, String listener) {
        return cluster.get(id).addressOn(listener);
    }

    Map<String, Object> client(int id, String listener, Certified own) {
        Map<String, Object> settings = new HashMap<>(authority.trustSettings(PEM));
        settings.putAll(own == null ? Map.of() : own.keySettings(PEM));
        settings.put("bootstrap.servers", address(id, listener).toString());
        settings.put("security.protocol", "SSL");
        settings.put("ssl.provider", id == 0 ? "" : "SunJSSE");
        return settings;
    }

    Map<String, Object> alice(int id) {
        return client(id, "MUTUAL", authority.issue("CN=Alice,O=Shop"));
    }

    Certificate shownBy(int id) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        Path store = Path.of(authority.trustSettings(JKS).get("ssl.truststore.location"));
        trust.init(KeyStore.getInstance(store.toFile(), Certified.PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (var socket = (SSLSocket) context.getSocketFactory()
                .createSocket(HOST, address(id, "OPEN").port())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    List<Endpoint> endpoints(int id) {
        return cluster.get(id).endpoints();
    }

    @Override
    public void close() {
        brokers.forEach(Broker::close);
    }
}
