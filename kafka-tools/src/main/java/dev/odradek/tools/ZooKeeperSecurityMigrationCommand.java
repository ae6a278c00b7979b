package dev.odradek.tools;

import dev.odradek.server.config.ZooKeeperAddress;
import dev.odradek.server.zk.TreeLock;
import dev.odradek.server.zk.ZkClient;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.ZooKeeperTlsOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "zookeeper-security-migration",
        description = "Locks a cluster's znodes to the identity that this tool logs in with, or opens them to all.")
public final class ZooKeeperSecurityMigrationCommand extends Tool {
    @Option(names = "--zookeeper.acl", paramLabel = "secure|unsecure", description = "Whether to lock or to open.")
    private String goal = "";

    @Option(
            names = {"--zookeeper.connect", "--zookeeper"},
            paramLabel = "HOST:PORT[/CHROOT]",
            description = "The brokers' zookeeper.connect. Default: localhost:2181.")
    private String address = "localhost:2181";

    @Option(
            names = "--zookeeper.session.timeout",
            paramLabel = "MS",
            description = "Has no effect: the connection timeout serves for both.")
    int sessionTimeoutMs;

    @Option(names = "--zookeeper.connection.timeout", paramLabel = "MS", description = "Default: 8000.")
    private int connectionTimeoutMs = 8000;

    @Mixin
    private final ZooKeeperTlsOption tls = new ZooKeeperTlsOption();

    @Option(names = "--enable.path.check", description = "Has no effect: a path without a cluster is always refused.")
    boolean pathCheck;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new ZooKeeperSecurityMigrationCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # With the brokers' JAAS file in KAFKA_OPTS=-Djava.security.auth.login.config=FILE:
                zookeeper-security-migration.sh --zookeeper.acl secure --zookeeper.connect localhost:2181
                # With the brokers' certificate:
                zookeeper-security-migration.sh --zookeeper.acl unsecure --zookeeper.connect localhost:2182 \\
                    --zk-tls-config-file config/server.properties
                """;
    }

    @Override
    public Integer call() {
        if (!List.of("secure", "unsecure").contains(goal)) {
            throw new ToolException("Give --zookeeper.acl secure to lock the znodes, or unsecure to open them.");
        }
        if (connectionTimeoutMs < 1) {
            throw new ToolException("--zookeeper.connection.timeout must be at least 1 ms.");
        }
        boolean lock = goal.equals("secure");
        try (ZkClient zk =
                ZkClient.visit(checkedAddress(), Duration.ofMillis(connectionTimeoutMs), tls.security(), false)) {
            int count = lock ? new TreeLock(zk).lock() : new TreeLock(zk).unlock();
            if (json.isSet()) {
                json.print(out(), Map.of(lock ? "locked" : "opened", count));
            } else {
                out().println((lock ? "Locked " : "Opened ") + count + " znodes.");
            }
        }
        return SUCCESS;
    }

    private String checkedAddress() {
        try {
            return ZooKeeperAddress.check(address);
        } catch (IllegalArgumentException e) {
            throw new ToolException("Invalid --zookeeper.connect '" + address + "': " + e.getMessage(), e);
        }
    }
}
