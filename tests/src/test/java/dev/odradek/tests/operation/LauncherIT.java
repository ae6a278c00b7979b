package dev.odradek.tests.operation;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What all scripts share. A stand-in for java prints its process id and its arguments. */
class LauncherIT {
    @TempDir
    Path folder;

    private Path javaHome(String version) {
        Path java = Folders.write(
                folder.resolve("a jdk/bin/java"),
                List.of(
                        "#!/bin/sh",
                        "[ \"$1\" = -version ] && echo 'openjdk version \"" + version + "\"' >&2 && exit",
                        "printf '%s\\n' \"$$\" \"$@\""));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        return folder.resolve("a jdk");
    }

    private Program startBroker() {
        return CHECKOUT.script("kafka-server-start.sh", CHECKOUT.home().resolve("config/server.properties"))
                .env("JAVA_HOME", javaHome("17.0.1"))
                .env("LOG_DIR", "my logs")
                .in(folder);
    }

    @ParameterizedTest
    @CsvSource({"Sl, running", "Zl, running", "Zsl+, running", "Z, ended", "Zs+, ended", "'', ended"})
    void aProcessCountsAsRunningUntilItsLastThreadHasLetGoOfItsPorts(String state, String verdict) {
        String script = "source \"$1\"; ps() { echo \" $STATE\"; }; is_running 1 && echo running || echo ended";
        var outcome = new Program(
                        "bash", "bash", "-c", script, "-", CHECKOUT.home().resolve("bin/launcher.bash"))
                .env("STATE", state)
                .run();
        assertThat(outcome.assertSucceeded().stdout()).isEqualToIgnoringNewLines(verdict);
    }

    @Test
    void aStartScriptBecomesTheJvmAndPassesOnTheEnvironment() throws IOException {
        int jmxPort = Ports.free();
        try (var broker = startBroker()
                .args("--override", "log.dirs=two words")
                .env("KAFKA_HEAP_OPTS", "-Xms1G -Xmx2G")
                .env("KAFKA_JVM_PERFORMANCE_OPTS", "-XX:+UseZGC")
                .env("KAFKA_OPTS", "-Da=1 *")
                .env("JMX_PORT", jmxPort)
                .start()) {
            assertThat(broker.awaitExit().assertSucceeded().stdout().lines())
                    .startsWith(String.valueOf(broker.pid()))
                    .contains("-Xms1G", "-Xmx2G", "-XX:+UseZGC", "-Da=1", "*")
                    .contains("-Dcom.sun.management.jmxremote.port=" + jmxPort)
                    .contains("-Dcom.sun.management.jmxremote.host=127.0.0.1")
                    .contains("-Dkafka.logs.dir=" + folder.toRealPath().resolve("my logs"))
                    .doesNotContain("-Xmx512M", "-XX:+UseG1GC")
                    .endsWith("--override", "log.dirs=two words");
        }
    }

    @Test
    void aBrokerHasHalfAGigabyteOfHeapAndNoJmxPortByDefault() {
        assertThat(startBroker().run().assertSucceeded().stdout())
                .contains("-Xmx512M")
                .doesNotContain("jmxremote");
    }

    @Test
    void anOldOrMissingJavaGetsOneMessage() {
        startBroker().env("JAVA_HOME", javaHome("1.8.0_402")).run().assertFailedWith("Java 17", "is Java 8");
        startBroker().env("JAVA_HOME", folder).run().assertFailedWith("JAVA_HOME", "no bin/java");
    }

    @Test
    void aMissingSettingsFileGetsOneMessage() {
        CHECKOUT.script("kafka-server-start.sh").run().assertFailedWith("Usage");
        CHECKOUT.script("kafka-server-start.sh", "nowhere.properties").run().assertFailedWith("nowhere.properties");
    }

    @Test
    void aCheckoutThatIsNotBuiltSaysHowToBuildIt() {
        new Program(
                        "cp",
                        "cp",
                        "-R",
                        CHECKOUT.home().resolve("bin"),
                        CHECKOUT.home().resolve("pom.xml"),
                        folder)
                .run()
                .assertSucceeded();

        new Program("unbuilt", folder.resolve("bin/kafka-topics.sh")).run().assertFailedWith("mvn -DskipTests package");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka-console-consumer",
                "kafka-console-producer",
                "kafka-server-start",
                "kafka-server-stop",
                "kafka-topics",
                "quickstart",
                "zookeeper-server-start",
                "zookeeper-server-stop",
                "zookeeper-shell"
            })
    void eachScriptAnswersWithoutItsSuffixAndThroughALink(String name) throws IOException {
        Path link = Files.createSymbolicLink(
                folder.resolve("a link"), CHECKOUT.home().resolve("bin").resolve(name));

        Outcome outcome = new Program(name, link, "--help").in(folder).run();
        Files.delete(link); // JUnit warns of a link that leaves its temporary folder.

        assertThat(outcome.assertSucceeded().stdout()).contains("Usage");
        assertThat(outcome.stderr()).isEmpty();
    }
}
