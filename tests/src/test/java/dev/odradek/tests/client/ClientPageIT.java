package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.odradek.embedded.EmbeddedKafka;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.JdkTools;
import dev.odradek.tests.harness.Program;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Compiles the examples in docs/clients.md as they stand there, and runs them. */
class ClientPageIT {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** A class, and what it prints if a block of text follows it. */
    private static final Pattern EXAMPLE =
            Pattern.compile("(?s)```java\n(.*?class (\\w+).*?)```\n(?:\n```text\n(.*?)```)?");

    private record Example(String source, String name, String output) {}

    @TempDir
    static Path folder;

    private static List<Example> examples;

    @BeforeAll
    static void compile() throws IOException {
        examples = EXAMPLE.matcher(Files.readString(Folders.MODULE.resolveSibling("docs/clients.md")))
                .results()
                .map(found -> new Example(found.group(1), found.group(2), found.group(3)))
                .toList();
        List<Path> sources = examples.stream()
                .map(example -> Folders.write(folder.resolve(example.name + ".java"), List.of(example.source)))
                .toList();
        JdkTools.compile(sources, folder);
    }

    private static List<Example> containing(String text) {
        List<Example> found = examples.stream()
                .filter(example -> example.source.contains(text))
                .toList();
        assertThat(found).isNotEmpty();
        return found;
    }

    @Test
    void theProgramsPrintWhatThePageSays() {
        try (var kafka = EmbeddedKafka.brokers(1).start()) {
            for (Example example : containing("void main(")) {
                var program = new Program(example.name, Path.of(System.getProperty("java.home"), "bin", "java"))
                        .args("-XX:TieredStopAtLevel=1", "-cp", folder + File.pathSeparator + CLASS_PATH)
                        .args(example.name, kafka.bootstrapServers());
                assertThat(program.run().assertSucceeded().stdout()).isEqualTo(example.output);
            }
        }
    }

    @Test
    void theTestsPass() throws Exception {
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            for (Example example : containing("@Test")) {
                var results = new SummaryGeneratingListener();
                var request = LauncherDiscoveryRequestBuilder.request()
                        .selectors(selectClass(loader.loadClass(example.name)));
                LauncherFactory.create().execute(request.build(), results);

                assertThat(results.getSummary().getFailures())
                        .map(failure -> failure.getException())
                        .isEmpty();
                assertThat(results.getSummary().getTestsSucceededCount()).isPositive();
            }
        }
    }
}
