package dev.odradek.tools.cli;

import static dev.odradek.tools.cli.BrokerProbe.PATIENCE;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSecurity;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.Node;
import dev.odradek.config.ConfigProviders;
import dev.odradek.config.ValueType;
import dev.odradek.network.HostPort;
import dev.odradek.network.Security;
import dev.odradek.server.config.ZooKeeperAddress;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.zk.BrokerDirectory;
import dev.odradek.server.zk.ZkClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where the cluster is. */
public class ClusterOptions {
    private static final String BOOTSTRAP_SERVERS = "bootstrap.servers";

    @Option(names = "--bootstrap-server", paramLabel = "HOST:PORT,...", description = "One or more brokers.")
    private @Nullable String bootstrapServer;

    @Option(
            names = "--zookeeper",
            paramLabel = "HOST:PORT[/CHROOT]",
            description = "Find the brokers in this ZooKeeper.")
    private @Nullable String zookeeper;

    @Mixin
    private final ZooKeeperTlsOption zooKeeperTls = new ZooKeeperTlsOption();

    private Map<String, Object> clientSettings = Map.of();

    /** Adds the brokers to {@code settings}, builds a client from them, and returns it once a broker answers. */
    public <C> C connect(Map<String, Object> settings, Function<Map<String, Object>, C> newClient) {
        ConfigProviders.resolveIn(settings);
        List<HostPort> brokers = find(settings);
        settings.put(BOOTSTRAP_SERVERS, ValueType.format(brokers));
        // Built first, so that a bad setting is reported at once.
        C client = newClient.apply(settings);
        clientSettings = settings;
        try (Security security = security()) {
            BrokerProbe.awaitAny(brokers, security, PATIENCE);
        }
        return client;
    }

    /** After {@link #connect}: returns once each of these registered brokers has answered. */
    public void awaitEach(Collection<Node> brokers) {
        try (Security security = security()) {
            BrokerProbe.awaitEach(brokers, security, PATIENCE);
        }
    }

    private Security security() {
        return ClientSecurity.of(ClientSettings.beside("probe", clientSettings));
    }

    /** For a command that was given {@code --zookeeper} and works on the znodes themselves. */
    public ZkClient connectToZooKeeper(boolean mayComeFirst) {
        return ZkClient.visit(zooKeeperAddress(), PATIENCE, zooKeeperTls.security(), mayComeFirst);
    }

    /** The same for a command that has an option of its own in place of {@code --zookeeper}. */
    public ZkClient connectToZooKeeper(String address, boolean mayComeFirst, boolean mustLock) {
        zookeeper = address;
        if (mustLock) {
            zooKeeperTls.security().requireIdentity();
        }
        return connectToZooKeeper(mayComeFirst);
    }

    @Nullable
    String typedAddresses() {
        return bootstrapServer;
    }

    private List<HostPort> find(Map<String, Object> settings) {
        if (zookeeper != null) {
            return registeredIn(
                    zooKeeperAddress(),
                    settings.getOrDefault("security.protocol", "PLAINTEXT")
                            .toString()
                            .strip());
        }
        if (zooKeeperTls.isGiven()) {
            throw new ToolException("--zk-tls-config-file only goes with --zookeeper.");
        }
        String typed = typedAddresses();
        Object text = typed != null ? typed : settings.get(BOOTSTRAP_SERVERS);
        List<String> items = text == null ? List.of() : ValueType.readList(text.toString());
        if (items.isEmpty()) {
            throw new ToolException("Say where the brokers are, for example with --bootstrap-server localhost:9092.");
        }
        return items.stream().map(ClientKeys::address).toList();
    }

    private String zooKeeperAddress() {
        if (typedAddresses() != null) {
            throw new ToolException("Give either --bootstrap-server or --zookeeper, not both.");
        }
        try {
            return ZooKeeperAddress.check(Objects.requireNonNull(zookeeper));
        } catch (IllegalArgumentException e) {
            throw new ToolException("Invalid --zookeeper '" + zookeeper + "': " + e.getMessage(), e);
        }
    }

    private List<HostPort> registeredIn(String address, String protocol) {
        List<HostPort> brokers = BrokerDirectory.read(address, PATIENCE, zooKeeperTls.security()).stream()
                .flatMap(broker -> broker.endpoints().stream())
                .filter(endpoint -> endpoint.securityProtocol().equalsIgnoreCase(protocol))
                .map(Endpoint::address)
                .toList();
        if (brokers.isEmpty()) {
            throw new ToolException("No broker with a " + protocol + " listener is registered in ZooKeeper at "
                    + address + ". Start one, or add the chroot from its zookeeper.connect, or set security.protocol.");
        }
        return brokers;
    }
}
