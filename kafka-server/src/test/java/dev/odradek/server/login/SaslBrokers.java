package dev.odradek.server.login;

import dev.odradek.security.sasl.Scram;
import dev.odradek.server.Broker;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Two brokers that log in to each other by SCRAM. Sessions last an hour on USERS and half a second on BRIEF. HASTY allows
 * no time for a login, and OPEN has no SASL.
 */
final class SaslBrokers implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required ";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();
    private final Map<Integer, BrokerInfo> cluster = new HashMap<>();
    private final List<Broker> brokers;
    private final Path folder;

    SaslBrokers(Path folder) {
        this.folder = folder;
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            new StoredCredentials(new ConfigStore(zk))
                    .alter("broker", Map.of(Scram.SHA_512, Scram.SHA_512.credential("peer", 4100)), Set.of());
        }
        brokers = List.of(start(0), start(1));
        for (Broker broker : brokers) {
            cluster.putAll(broker.when(view -> view.brokers().size() == 2, PATIENCE.toMillis())
                    .join()
                    .brokers());
        }
    }

    Broker start(int id, String... more) {
        String users = PLAIN + "user_alice=\"sécret\" user_bob=\"b\";";
        Stream<String> lines = Stream.of(
                "broker.id=" + id,
                "log.dirs=" + folder.resolve("broker-" + id),
                "controlled.shutdown.enable=false",
                "listeners=USERS://127.0.0.1:0,BRIEF://127.0.0.1:0,HASTY://127.0.0.1:0,OPEN://127.0.0.1:0",
                "listener.security.protocol.map=USERS:SASL_PLAINTEXT,BRIEF:SASL_PLAINTEXT,HASTY:SASL_PLAINTEXT,OPEN:PLAINTEXT",
                "inter.broker.listener.name=USERS",
                "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512",
                "sasl.mechanism.inter.broker.protocol=SCRAM-SHA-512",
                "sasl.server.login.timeout.ms=600000",
                "connection.failed.authentication.delay.ms=1",
                "connections.max.reauth.ms=3600000",
                "listener.name.users.plain.sasl.jaas.config=" + users,
                "listener.name.users.scram-sha-512.sasl.jaas.config=" + SCRAM + "username=broker password=peer;",
                "listener.name.brief.plain.sasl.jaas.config=" + users,
                "listener.name.brief.plain.connections.max.reauth.ms=500",
                "listener.name.hasty.sasl.enabled.mechanisms=SCRAM-SHA-256",
                "listener.name.hasty.sasl.server.login.timeout.ms=1");
        String[] settings = Stream.concat(lines, Stream.of(more))
                .flatMap(line -> Stream.of(line.split("=", 2)))
                .toArray(String[]::new);
        return Broker.start(zooKeeper.config(settings), reason -> {});
    }

    Map<String, Object> client(String listener, String mechanism, String name, String password) {
        String entry = (mechanism.equals("PLAIN") ? PLAIN : SCRAM) + "username=\"%s\" password=\"%s\";";
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                "127.0.0.1:" + port(0, listener),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                entry.formatted(name, password)));
    }

    RawClient connect(String listener) throws IOException {
        return new RawClient(port(0, listener));
    }

    int port(int broker, String listener) {
        BrokerInfo info = cluster.get(broker);
        return info.endpoints().stream()
                .filter(endpoint -> endpoint.listener().equals(listener))
                .findAny()
                .orElseThrow()
                .address()
                .port();
    }

    @Override
    public void close() {
        brokers.forEach(Broker::close);
    }
}
