package dev.odradek.tests.harness;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Brokers with ids from 0, and what coordinates them, as processes on free loopback ports and temporary folders. */
public final class Cluster implements AutoCloseable {
    private static final Map<Implementation, Cluster> SHARED_SECURE = new EnumMap<>(Implementation.class);
    private static Cluster shared;

    private final Path folder;
    private final ZooKeepers zooKeepers;
    private final List<Server> kraftControllers;
    private final List<Server> brokers;
    private final List<Proxies> proxies;
    private final SecurityPlan security;
    private boolean startedBefore;

    Cluster(
            Path folder,
            ZooKeepers zooKeepers,
            List<Server> kraftControllers,
            List<Server> brokers,
            List<Proxies> proxies,
            SecurityPlan security) {
        this.folder = folder;
        this.zooKeepers = zooKeepers;
        this.kraftControllers = kraftControllers;
        this.brokers = brokers;
        this.proxies = proxies;
        this.security = security;
    }

    public static ClusterPlan of(int brokerCount) {
        return of(Collections.nCopies(brokerCount, Implementation.UNDER_TEST));
    }

    public static ClusterPlan of(List<Implementation> brokers) {
        return new ClusterPlan(brokers);
    }

    /** Three brokers for all the tests that stop none. Each test uses topics and groups of its own. */
    public static synchronized Cluster shared() {
        if (shared == null) {
            shared = startForGood(of(3));
        }
        return shared;
    }

    /** One broker with every secure listener, ACLs and delegation tokens, for all the tests that leave it running. */
    public static synchronized Cluster sharedSecure(Implementation broker) {
        return SHARED_SECURE.computeIfAbsent(
                broker,
                absent -> startForGood(of(List.of(broker))
                        .withListeners(
                                Listener.SASL_PLAINTEXT, Listener.SASL_SSL, Listener.SSL, Listener.SHORT_SESSIONS)
                        .withAuthorizer()
                        // Apache Kafka gives up if a busy machine costs it its session while it starts.
                        .with("zookeeper.session.timeout.ms", 60_000)
                        .with("delegation.token.secret.key", "a-secret-for-tokens")
                        .with("offsets.topic.num.partitions", 1)
                        .with("transaction.state.log.num.partitions", 1)));
    }

    private static Cluster startForGood(ClusterPlan plan) {
        Cluster cluster = plan.start();
        Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
        return cluster;
    }

    /** Starts whatever is not running, and waits until every broker knows of all the others. */
    public Cluster start() {
        startCoordination();
        brokers.forEach(Server::launch);
        brokers.forEach(Server::start);
        brokers.forEach(
                broker -> new Clients(broker.address(), security.admin().settings()).awaitBrokerCount(brokers.size()));
        return this;
    }

    /** Starts ZooKeeper or the KRaft controller, and no broker. */
    public void startCoordination() {
        zooKeepers.start();
        if (!startedBefore) {
            security.fill(zooKeepers);
            startedBefore = true;
        }
        kraftControllers.forEach(Server::start);
    }

    public List<Server> brokers() {
        return brokers;
    }

    public Server broker(int id) {
        return brokers.get(id);
    }

    /** Of a cluster {@link ClusterPlan#withProxies with proxies}. */
    public Proxies proxies(int brokerId) {
        return proxies.get(brokerId);
    }

    public ZooKeepers zooKeepers() {
        return zooKeepers;
    }

    public String bootstrapServers() {
        return brokers.stream().map(Server::address).collect(joining(","));
    }

    public String bootstrapServers(Listener listener) {
        return brokers.stream().map(broker -> broker.address(listener)).collect(joining(","));
    }

    /** Apache's 3.9.2 clients, connected to this cluster's first listener and allowed everything. */
    public Clients clients() {
        return clients(security.admin());
    }

    public Clients clients(Login login) {
        return new Clients(bootstrapServers(login.listener()), login.settings());
    }

    /** The broker that ZooKeeper names as the controller. */
    public Server controller() {
        String node = zooKeepers.ask("get", "/controller");
        return broker(Integer.parseInt(node.replaceAll(".*\"brokerid\":(\\d+).*", "$1")));
    }

    @Override
    public void close() {
        brokers.forEach(Server::kill);
        kraftControllers.forEach(Server::kill);
        zooKeepers.close();
        proxies.forEach(Proxies::close);
        Folders.delete(folder);
    }
}
