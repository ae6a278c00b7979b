package dev.odradek.tests.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that cannot start says why in one line and fails, and the running cluster is none the worse. */
class StartupFailuresIT {
    private final Cluster cluster = Cluster.shared();
    private final Server running = cluster.broker(0);

    @TempDir
    Path folder;

    /** A fourth broker for the cluster, which would start were it not for the overrides. */
    private Program broker(String... overrides) {
        Path file = Folders.writeSettings(
                folder.resolve("server.properties"),
                Map.of(
                        "broker.id",
                        3,
                        "listeners",
                        "PLAINTEXT://127.0.0.1:" + Ports.free(),
                        "log.dirs",
                        folder.resolve("data"),
                        "zookeeper.connect",
                        cluster.zooKeepers().connectString(),
                        "zookeeper.session.timeout.ms",
                        2_000));
        Program program =
                Installation.CHECKOUT.script("kafka-server-start.sh", file).env("LOG_DIR", folder.resolve("logs"));
        List.of(overrides).forEach(override -> program.args("--override", override));
        return program;
    }

    @Test
    void aBadValue() {
        broker("broker.id=0/1/2").run().assertFailedWith("broker.id", "0/1/2");
    }

    @Test
    void aTakenPort() {
        broker("listeners=PLAINTEXT://" + running.address()).run().assertFailedWith(String.valueOf(running.port()));
    }

    @Test
    void aTakenPortWithDaemon() {
        broker("listeners=PLAINTEXT://" + running.address())
                .args("-daemon")
                .run()
                .assertFailedWith(String.valueOf(running.port()));
    }

    @Test
    void theIdOfALiveBroker() {
        String registration = cluster.zooKeepers().ask("get", "/brokers/ids/0");

        broker("broker.id=0").run().assertFailedWith("broker.id");

        assertThat(cluster.zooKeepers().ask("get", "/brokers/ids/0")).isEqualTo(registration);
    }

    @Test
    void theDirectoryOfALiveBroker() {
        broker("log.dirs=" + running.dataDir())
                .run()
                .assertFailedWith(running.dataDir().toString());

        assertThat(running.dataDir().resolve(".lock")).exists();
    }

    @Test
    void anUnreachableZooKeeper() {
        String nobody = "127.0.0.1:" + Ports.free();

        broker("zookeeper.connect=" + nobody, "zookeeper.connection.timeout.ms=1000")
                .run()
                .assertFailedWith("ZooKeeper", nobody);
    }

    @Test
    void theDataOfAnotherCluster() {
        String foreignId = "9vfG-j9wQYawiF4Bc4p8nQ";
        List<String> identity = List.of("version=0", "broker.id=3", "cluster.id=" + foreignId);
        Path metaProperties = Folders.write(folder.resolve("data/meta.properties"), identity);
        String ourId = cluster.clients().admin(admin -> admin.describeCluster().clusterId());

        Outcome outcome = broker().run();

        outcome.assertFailedWith(foreignId, ourId);
        assertThat(metaProperties).hasContent(String.join("\n", identity));
    }

    @Test
    void aTlsListenerWithoutAKey() {
        broker("listeners=SSL://127.0.0.1:" + Ports.free(), "security.inter.broker.protocol=SSL")
                .run()
                .assertFailedWith("ssl.keystore.location");
    }
}
