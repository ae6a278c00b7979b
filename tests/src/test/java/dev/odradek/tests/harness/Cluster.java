package dev.odradek.tests.harness;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Brokers with ids from 0, and what coordinates them, as processes on free loopback ports and temporary folders. */
public final class Cluster implements AutoCloseable {
    private static Cluster shared;

    private final Path folder;
    private final ZooKeepers zooKeepers;
    private final List<Server> kraftControllers;
    private final List<Server> brokers;

    Cluster(Path folder, ZooKeepers zooKeepers, List<Server> kraftControllers, List<Server> brokers) {
        this.folder = folder;
        this.zooKeepers = zooKeepers;
        this.kraftControllers = kraftControllers;
        this.brokers = brokers;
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
            shared = of(3).start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Starts whatever is not running, and waits until every broker knows of all the others. */
    public Cluster start() {
        zooKeepers.start();
        kraftControllers.forEach(Server::start);
        brokers.forEach(Server::launch);
        brokers.forEach(Server::start);
        brokers.forEach(broker -> new Clients(broker.address()).awaitBrokerCount(brokers.size()));
        return this;
    }

    public List<Server> brokers() {
        return brokers;
    }

    public Server broker(int id) {
        return brokers.get(id);
    }

    public ZooKeepers zooKeepers() {
        return zooKeepers;
    }

    public String bootstrapServers() {
        return brokers.stream().map(Server::address).collect(joining(","));
    }

    /** Apache's 3.9.2 clients, connected to this cluster. */
    public Clients clients() {
        return new Clients(bootstrapServers());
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
        Folders.delete(folder);
    }
}
