package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Installation.CHECKOUT;

import dev.odradek.server.zk.ZkSecurity;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Keys;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;

/** Our script's ZooKeeper with only a TLS port, which takes SASL logins of the user kafka. */
final class SecureZooKeeper implements AutoCloseable {
    private final int port = Ports.free();
    private final Path folder;
    private RunningProgram process;

    SecureZooKeeper(Path folder) {
        this.folder = folder;
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    /** The settings of a client that shows the brokers' certificate. */
    static Map<String, String> clientSettings() {
        return new HashMap<>(Map.of(
                "zookeeper.ssl.client.enable", "true",
                "zookeeper.ssl.keystore.location", Keys.of("broker").toString(),
                "zookeeper.ssl.truststore.location", Keys.authority().toString()));
    }

    Path clientFile() {
        return Folders.writeSettings(folder.resolve("zk-tls.properties"), clientSettings());
    }

    Program loggedIn(Program client, String password) {
        return withJaas(client, "Client", "username=\"kafka\" password=\"" + password + "\"");
    }

    void restart(String password) {
        close();
        process = withJaas(program(Keys.of("zookeeper")), "Server", "user_kafka=\"" + password + "\"")
                .start()
                .awaitOutput("ZooKeeper started on " + address());
    }

    Program program(Path keyStore) {
        Path file = Folders.writeSettings(
                folder.resolve("zookeeper.properties"),
                Map.of(
                        "dataDir",
                        folder.resolve("zookeeper"),
                        "secureClientPortAddress",
                        "127.0.0.1",
                        "secureClientPort",
                        port,
                        "tickTime",
                        200,
                        "maxSessionTimeout",
                        60_000,
                        "ssl.keyStore.location",
                        keyStore,
                        "ssl.trustStore.location",
                        Keys.authority()));
        return Jvm.QUICK
                .applyTo(CHECKOUT.script("zookeeper-server-start.sh", file))
                .env("LOG_DIR", folder);
    }

    /** Each znode of the cluster, by its path under the chroot. */
    @SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
    record Node(List<ACL> acl, byte[] data) {}

    Map<String, Node> walk(String chroot) throws Exception {
        Map<String, Node> tree = new TreeMap<>();
        var options = ZkSecurity.forTool(clientFile()).clientOptions();
        try (var session = new ZooKeeper(address() + chroot, 30_000, event -> {}, options)) {
            collect(session, "/", tree);
        }
        return tree;
    }

    private static void collect(ZooKeeper session, String path, Map<String, Node> tree) throws Exception {
        try {
            tree.put(path, new Node(session.getACL(path, null), session.getData(path, false, null)));
            for (String child : session.getChildren(path, false)) {
                collect(session, (path.equals("/") ? "" : path) + "/" + child, tree);
            }
        } catch (KeeperException.NoNodeException removedMeanwhile) {
            tree.remove(path);
        }
    }

    /** With the module that Kafka's users tend to name, although it is not ZooKeeper's. */
    private Program withJaas(Program program, String section, String options) {
        Path file = Folders.write(
                folder.resolve(section + options.hashCode() + ".conf"),
                List.of(section + " { org.apache.kafka.common.security.plain.PlainLoginModule required " + options
                        + "; };"));
        return program.env("KAFKA_OPTS", "-Djava.security.auth.login.config=" + file);
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
