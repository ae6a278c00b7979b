package dev.odradek.tests.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tar.gz, unpacked in a folder with spaces and used from elsewhere, with only the ports in its files changed. */
class DistributionIT {
    private final int zooKeeperPort = Ports.freeRange(3);
    private final int brokerPort = Ports.freeRange(3);

    @TempDir
    Path folder;

    private Installation installation;
    private Path home;

    @BeforeEach
    void unpack() throws IOException {
        installation = Installation.unpackInto(folder.resolve("odradek (a copy)"));
        home = installation.home();
        Map<Integer, Integer> firstPorts =
                Map.of(2181, zooKeeperPort, 9092, brokerPort, 2888, Ports.freeRange(3), 3888, Ports.freeRange(3));
        try (var files = Files.walk(home.resolve("config"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(file, movePorts(Files.readString(file), firstPorts));
            }
        }
    }

    private static String movePorts(String text, Map<Integer, Integer> firstPorts) {
        return Pattern.compile("\\b\\d{4}\\b").matcher(text).replaceAll(number -> {
            int port = Integer.parseInt(number.group());
            return firstPorts.entrySet().stream()
                    .filter(first -> port >= first.getKey() && port < first.getKey() + 3)
                    .map(first -> String.valueOf(first.getValue() + port - first.getKey()))
                    .findAny()
                    .orElse(number.group());
        });
    }

    @AfterEach
    void killTheDaemons() {
        script("kafka-server-stop.sh").env("SIGNAL", "KILL").run();
        script("zookeeper-server-stop.sh").env("SIGNAL", "KILL").run();
    }

    private Program script(String name, Object... arguments) {
        return Jvm.QUICK.applyTo(installation.script(name, arguments)).in(folder);
    }

    private void startDaemon(String script, String settingsFile) {
        var outcome = script(script, "-daemon", home.resolve("config").resolve(settingsFile))
                .run()
                .assertSucceeded();
        assertThat(outcome.stdout() + outcome.stderr()).isEmpty();
    }

    @Test
    void holdsNothingOfApacheKafkaOrOfTheTests() {
        assertThat(Folders.list(home.resolve("libs"), ".jar"))
                .map(jar -> jar.getFileName().toString())
                .anyMatch(jar -> jar.startsWith("kafka-server-0."))
                .noneMatch(jar -> jar.matches("kafka.*-[34]\\.\\d.*|.*(junit|test|scala|codegen).*"));
    }

    @Test
    void aSingleBrokerKeepsItsDataAndLogsInTheInstallation() {
        startDaemon("zookeeper-server-start.sh", "zookeeper.properties");
        startDaemon("kafka-server-start.sh", "server.properties");

        script("kafka-console-producer.sh", "--producer.config", home.resolve("config/producer.properties"))
                .args("--bootstrap-server", "localhost:" + brokerPort, "--topic", "lines")
                .run("one\ntwo\n")
                .assertSucceeded();
        assertThat(script("kafka-console-consumer.sh", "--consumer.config", home.resolve("config/consumer.properties"))
                        .args("--bootstrap-server", "localhost:" + brokerPort, "--topic", "lines")
                        .args("--from-beginning", "--max-messages", 2)
                        .run()
                        .assertSucceeded()
                        .stdout())
                .isEqualTo("one\ntwo\n");
        assertThat(home.resolve("data/kafka/lines-0")).isDirectory();
        assertThat(home.resolve("logs/server.log")).content().contains("Broker 0 started");
        assertThat(home.resolve("logs/server.out")).isEmptyFile();
        assertThat(Folders.list(folder, "")).containsExactly(home);
    }

    @Test
    void stopScriptsStopTheirOwnServersOnlyAndWaitForThem() {
        Cluster bystanders = Cluster.shared();
        List.of(1, 2, 3).forEach(i -> startDaemon("zookeeper-server-start", "zk-ensemble/server-" + i + "/zoo.cfg"));
        List.of(0, 1, 2).forEach(id -> startDaemon("kafka-server-start", "server-" + id + ".properties"));
        var clients = new Clients("localhost:" + brokerPort);
        clients.awaitBrokerCount(3);
        clients.createTopic("replicated", 1);
        assertThat(clients.partitions("replicated").get(0).replicas()).hasSize(3);

        script("kafka-server-stop.sh", "--node-id=1").run().assertSucceeded();
        assertThat(List.of(0, 1, 2)).filteredOn(this::hasStoppedCleanly).containsExactly(1);
        script("kafka-server-stop.sh", "--node-id", 1).run().assertFailedWith("No broker with id 1");

        script("kafka-server-stop.sh").run().assertSucceeded();
        assertThat(List.of(0, 1, 2)).allMatch(this::hasStoppedCleanly);
        script("zookeeper-server-stop.sh").run().assertSucceeded();
        assertThat(List.of(0, 1, 2)).allMatch(i -> Ports.isFree(zooKeeperPort + i));

        assertThat(bystanders.brokers()).allMatch(Server::isRunning);
        assertThat(bystanders.zooKeepers().servers()).allMatch(Server::isRunning);
    }

    private boolean hasStoppedCleanly(int id) {
        return Ports.isFree(brokerPort + id)
                && Files.exists(home.resolve("data/kafka-" + id + "/.kafka_cleanshutdown"));
    }
}
