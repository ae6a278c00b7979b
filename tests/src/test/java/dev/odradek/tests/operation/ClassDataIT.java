package dev.odradek.tests.operation;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the launcher makes and uses its class-data archive. A stand-in for java counts dumps and prints arguments. */
class ClassDataIT {
    private static final String USED = "-XX:SharedArchiveFile=";

    @TempDir
    Path folder;

    private Path home;

    @BeforeEach
    void install() {
        home = folder.resolve("odradek (a copy)");
        Folders.write(home.resolve("libs/a.jar"), List.of());
        Folders.copy(CHECKOUT.home().resolve("bin"), home.resolve("bin"));
        Folders.write(folder.resolve("jdk/lib/classlist"), List.of());
        Folders.write(folder.resolve("dumps"), List.of());
        installJava("17.0.1");
        Path java = Folders.write(
                folder.resolve("jdk/bin/java"),
                List.of(
                        "#!/bin/sh",
                        "[ \"$1\" = -Xshare:dump ] || exec printf '%s\\n' \"$@\"",
                        "echo >>\"$FOLDER/dumps\"",
                        "echo classes >draft.jsa",
                        "eval \"$WHILE_DUMPING\""));
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    private void installJava(String version) {
        Folders.write(folder.resolve("jdk/release"), List.of("JAVA_VERSION=\"" + version + "\""));
    }

    private Program tool(String mode) {
        return new Program("tool", home.resolve("bin/kafka-topics.sh"))
                .env("JAVA_HOME", folder.resolve("jdk"))
                .env("FOLDER", folder)
                .env("ODRADEK_CLASS_DATA", mode);
    }

    private static String output(Program tool) {
        var outcome = tool.run().assertSucceeded();
        assertThat(outcome.stderr()).isEmpty();
        return outcome.stdout();
    }

    private int dumps() {
        return Folders.read(folder.resolve("dumps")).length;
    }

    private Stream<String> stored() {
        return Folders.list(home.resolve("class-data"), "").stream()
                .map(entry -> entry.getFileName().toString());
    }

    @Test
    void runsGoOnWithoutTheArchiveWhileOneOfThemMakesIt() {
        String untilReleased = "for i in $(seq 900); do [ -e \"$FOLDER/go\" ] && break; sleep 0.1; done";
        assertThat(output(tool("background").env("WHILE_DUMPING", untilReleased)))
                .doesNotContain(USED);
        Patience.await("the dump").until(() -> dumps() == 1);
        assertThat(output(tool("background"))).doesNotContain(USED);

        Folders.write(folder.resolve("go"), List.of());
        Patience.await("the archive").until(() -> stored().toList().equals(List.of("java-17")));
        assertThat(output(tool("background"))).contains(USED);
        assertThat(dumps()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"older jar", "newer jar", "added jar", "moved", "java 17.0.2", "java 25"})
    void aChangeGetsANewArchiveInPlaceOfTheOld(String change) throws IOException {
        output(tool("wait"));
        Path jar = home.resolve("libs/a.jar");
        switch (change) {
            case "older jar" -> Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
            case "newer jar" -> Files.setLastModifiedTime(jar, FileTime.fromMillis(System.currentTimeMillis() + 5000));
            case "added jar" -> Files.createFile(home.resolve("libs/b.jar"));
            case "moved" -> home = Files.move(home, folder.resolve("elsewhere"));
            case "java 17.0.2" -> installJava("17.0.2");
            default -> {
                installJava("25");
                Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
            }
        }

        assertThat(output(tool("wait"))).contains(USED);
        assertThat(dumps()).isEqualTo(2);
        assertThat(stored()).hasSize(1);
    }

    @Test
    void whatAKilledDumpLeftIsNeverUsedAndLaterRemoved() throws IOException {
        assertThat(output(tool("wait").env("WHILE_DUMPING", "kill -9 $$"))).doesNotContain(USED);
        Files.setLastModifiedTime(Folders.list(home.resolve("class-data"), "").get(0), FileTime.fromMillis(0));

        assertThat(output(tool("wait"))).contains(USED);
        assertThat(stored()).containsExactly("java-17");
    }

    @ParameterizedTest
    @CsvSource({"ODRADEK_CLASS_DATA, off", "KAFKA_OPTS, -Xshare:off", "JAVA_TOOL_OPTIONS, -XX:AOTCache=mine"})
    void theUsersChoiceComesFirst(String variable, String value) {
        assertThat(output(tool("wait").env(variable, value))).doesNotContain(USED);
        assertThat(home.resolve("class-data")).doesNotExist();
    }

    @Test
    void anArchiveInAFolderThatAnyoneMayAddToIsNotUsed() {
        output(tool("wait"));
        new Program("chmod", "chmod", "1777", home).run().assertSucceeded();

        assertThat(output(tool("wait"))).doesNotContain(USED);
    }

    @Test
    void anUnknownModeGetsOneMessage() {
        tool("yes").run().assertFailedWith("ODRADEK_CLASS_DATA", "background, wait or off");
    }

    @Test
    void aRealJvmLoadsAToolFromTheArchiveAndSaysNothingWhenItCannot() {
        assumeThat(CHECKOUT.home().toString())
                .as("Java 17 archives no class from a jar whose path has a space")
                .doesNotContain(" ");
        Program help = CHECKOUT.script("kafka-topics.sh", "--help").env("ODRADEK_CLASS_DATA", "wait");

        assertThat(output(help.env("KAFKA_OPTS", "-Xlog:class+load")))
                .contains("dev.odradek.tools.TopicsCommand source: shared objects file");
        assertThat(output(help.env("KAFKA_OPTS", "-XX:-UseCompressedOops"))).startsWith("Usage");
    }
}
