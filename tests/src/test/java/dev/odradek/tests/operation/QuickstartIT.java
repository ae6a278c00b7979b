package dev.odradek.tests.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Monitored;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new user's first minutes, by the commands that the quickstart prints. */
class QuickstartIT {
    private static final String READY = "Ctrl-C stops the cluster";

    private final int zooKeeperPort = Ports.freeRange(9);
    private final int brokerPort = Ports.freeRange(3);
    private final int metricsPort = Ports.freeRange(3);
    private final Clients clients = new Clients("localhost:" + brokerPort);

    @TempDir
    Path folder;

    private Installation installation;
    private Path data;

    @BeforeEach
    void unpack() throws IOException {
        installation = Installation.unpackInto(folder.resolve("my odradek"));
        data = folder.toRealPath().resolve("Ann's data");
    }

    @AfterEach
    void killWhatIsLeft() {
        servers().forEach(ProcessHandle::destroyForcibly);
    }

    /** Through perl, because a shell cannot trap a Ctrl-C that it inherits as ignored, as in a background job. */
    private Program quickstart(Object... options) {
        return Jvm.QUICK
                .applyTo(new Program("quickstart", "perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV"))
                .args(installation.home().resolve("bin/quickstart.sh"), "--data-dir", data)
                .args("--port", brokerPort, "--zookeeper-port=" + zooKeeperPort, "--metrics-port", metricsPort)
                .args(options)
                .in(folder);
    }

    private Stream<ProcessHandle> servers() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains("-Dkafka.logs.dir=" + data));
    }

    /** The suggested command that contains the text, as a user would paste it. */
    private Program suggestion(RunningProgram quickstart, String text, String moreArguments) {
        String line = quickstart
                .output()
                .lines()
                .filter(candidate -> candidate.contains(text))
                .findFirst()
                .orElseThrow();
        return Jvm.QUICK
                .applyTo(new Program("pasted", "bash", "-c", line + moreArguments))
                .in(folder);
    }

    private void assertConsumerPrints(RunningProgram quickstart, List<String> lines) {
        assertThat(suggestion(quickstart, "kafka-console-consumer", " --max-messages " + lines.size())
                        .run()
                        .assertSucceeded()
                        .stdout()
                        .lines())
                .containsExactlyElementsOf(lines);
    }

    @Test
    void aFileSurvivesAKilledBrokerAndARestartOfEverything() throws IOException {
        List<String> readme = Files.readAllLines(installation.home().resolve("README.md"));
        try (RunningProgram quickstart = quickstart().start().awaitOutput(READY)) {
            assertThat(servers()).hasSize(4);
            assertThat(quickstart.output()).contains("http://localhost:" + metricsPort + "/metrics");
            assertThat(new Monitored(metricsPort + 2).get("/health/ready").body())
                    .contains("Broker 2 is ready");
            suggestion(quickstart, "--create", "").run().assertSucceeded();
            suggestion(quickstart, "kafka-console-producer", "").run().assertSucceeded();
            quickstart().run().assertFailedWith("Another quickstart", "--data-dir");

            suggestion(quickstart, "kill -9", "").run().assertSucceeded();
            Patience.await("the broker's death").until(() -> Ports.isFree(brokerPort + 1));
            assertThat(data.resolve("kafka-0/__consumer_offsets-0"))
                    .as("what a first consumer needs, and two brokers could not create")
                    .exists();
            assertThat(data.resolve("kafka-0/__transaction_state-0")).exists();
            suggestion(quickstart, "kafka-server-start", "").run().assertSucceeded();
            clients.awaitFullIsr("demo");
            assertThat(suggestion(quickstart, "--describe", "").run().stdout())
                    .contains("ReplicationFactor: 3", "min.insync.replicas=2");
            assertConsumerPrints(quickstart, readme);

            assertThat(quickstart.signal("INT").awaitExit().assertSucceeded().stderr())
                    .isEmpty();
        }
        assertThat(servers()).isEmpty();
        assertThat(List.of(0, 1, 2))
                .allMatch(id -> Files.exists(data.resolve("kafka-" + id + "/.kafka_cleanshutdown")));

        quickstart("--brokers", 2).run().assertFailedWith("3 brokers");
        quickstart("--ensemble").run().assertFailedWith("single ZooKeeper");
        try (RunningProgram quickstart = quickstart().start().awaitOutput(READY)) {
            assertConsumerPrints(quickstart, readme);
        }
    }

    @Test
    void oneBrokerOnAnEnsembleTakesWritesAndDoesNotOutliveAKilledQuickstart() {
        try (RunningProgram quickstart =
                quickstart("--brokers=1", "--ensemble").start().awaitOutput(READY)) {
            assertThat(servers()).hasSize(4);
            suggestion(quickstart, "kafka-console-producer", "").run().assertSucceeded();
            assertThat(clients.readAll("demo")).isNotEmpty();

            quickstart.signal("KILL");

            Patience.await("the servers' end").until(() -> servers().findAny().isEmpty());
        }
    }

    @Test
    void aBrokerThatCannotStartEndsEverythingWithItsMessage() {
        Folders.write(installation.home().resolve("config/server.properties"), List.of("num.partitions=several"));

        quickstart().run().assertFailedWith("num.partitions", "several");

        assertThat(servers()).isEmpty();
    }

    @Test
    void aTakenPortOrABadOptionGetsOneMessage() throws IOException {
        try (var taken = new ServerSocket(brokerPort + 2, 1, InetAddress.getLoopbackAddress())) {
            quickstart().run().assertFailedWith("Port " + taken.getLocalPort() + " is in use", "--port");
        }
        quickstart("--metrics-port", brokerPort).run().assertFailedWith("A broker needs port", "--metrics-port");
        quickstart("--port", zooKeeperPort).run().assertFailedWith("ZooKeeper needs port");
        quickstart("--brokers", "three").run().assertFailedWith("--brokers is 'three'");
        quickstart("--brokers").run().assertFailedWith("--brokers needs a value");
        quickstart("--broker=3").run().assertFailedWith("'--broker'", "Did you mean --brokers?");
    }
}
