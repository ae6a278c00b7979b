package dev.odradek.tests.operation;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZooKeeperScriptsIT {
    private final Server zooKeeper = Cluster.shared().zooKeepers().servers().get(0);

    @TempDir
    Path folder;

    private Program shell(String... command) {
        return CHECKOUT.script("zookeeper-shell.sh", zooKeeper.address(), List.of(command));
    }

    private Outcome startServer(String... settings) {
        return CHECKOUT.script("zookeeper-server-start.sh", Folders.write(folder.resolve("zoo.cfg"), List.of(settings)))
                .env("LOG_DIR", folder)
                .in(folder)
                .run();
    }

    @Test
    void theShellPrintsWhatKafkasDoesForOneCommand() {
        assertThat(shell("ls", "/brokers/ids").run().assertSucceeded().stdout().lines())
                .containsExactly(
                        "Connecting to " + zooKeeper.address(),
                        "",
                        "WATCHER::",
                        "",
                        "WatchedEvent state:SyncConnected type:None path:null",
                        "[0, 1, 2]");
    }

    @Test
    void theShellRunsTypedCommandsUntilQuit() {
        Outcome outcome = shell().run("create -e /typed \"two words\"\r\n\r\n  get /typed \r\nquit\r\nget /nowhere\r\n")
                .assertSucceeded();

        assertThat(outcome.stdout()).contains("Welcome to ZooKeeper!").endsWith("two words\n");
        assertThat(outcome.stderr()).isEqualTo("Created /typed\n");
    }

    @Test
    void theShellCarriesOnAfterAFailedCommandButFailsInTheEnd() {
        Outcome outcome = shell().run("get /nowhere\nls /brokers/ids\n");

        outcome.assertFailedWith("Node does not exist: /nowhere");
        assertThat(outcome.stdout()).endsWith("[0, 1, 2]\n");
    }

    @Test
    void theShellRefusesMistakesInOneLine() {
        shell("ls", "brokers/ids").run().assertFailedWith("must start with /");
        shell("list", "/").run().assertFailedWith("Unknown command 'list'");
        shell("get").run().assertFailedWith("Usage: get");
    }

    @Test
    void aServerRefusesAnotherServersPortOrData() {
        String loopback = "clientPortAddress=127.0.0.1";

        startServer(loopback, "clientPort=" + zooKeeper.port(), "dataDir=./data")
                .assertFailedWith("cannot listen on " + zooKeeper.address());
        startServer(loopback, "clientPort=" + Ports.free(), "dataDir=" + zooKeeper.dataDir())
                .assertFailedWith("another server is using");
    }

    @Test
    void aServerRefusesABadFileInOneLine() {
        startServer("clientPort=many", "dataDir=./data").assertFailedWith("clientPort is 'many'");
        startServer("clientPort=2181").assertFailedWith("dataDir is not set");
        startServer("dataDir=./data").assertFailedWith("clientPort is not set");
    }
}
