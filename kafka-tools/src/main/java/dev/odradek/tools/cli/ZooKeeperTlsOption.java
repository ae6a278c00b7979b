package dev.odradek.tools.cli;

import dev.odradek.server.zk.ZkSecurity;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --zk-tls-config-file}. A SASL login needs no option: it comes from the JVM's JAAS file. */
public final class ZooKeeperTlsOption {
    @Option(
            names = "--zk-tls-config-file",
            paramLabel = "FILE",
            description = "The zookeeper.ssl.* keys for TLS to ZooKeeper. A server.properties will do.")
    private @Nullable Path file;

    public ZkSecurity security() {
        return ZkSecurity.forTool(file);
    }

    boolean isGiven() {
        return file != null;
    }
}
