package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tools.cli.Tool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs the command behind one of our scripts inside the tests' JVM, with its output in files under the folder. */
record OurTools(Path folder) implements Toolset {
    static final Path BIN = Installation.CHECKOUT.home().resolve("bin");

    private static final Pattern COMMAND_CLASS = Pattern.compile("dev\\.odradek\\.tools\\.\\w+");

    /** Empty for the scripts of servers and of ZooKeeper. */
    static Optional<Tool> behind(String fileName) {
        return COMMAND_CLASS
                .matcher(new String(Folders.read(BIN.resolve(fileName)), UTF_8))
                .results()
                .findAny()
                .map(name -> instantiate(name.group()));
    }

    private static Tool instantiate(String className) {
        try {
            return Class.forName(className)
                    .asSubclass(Tool.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Outcome run(String script, List<String> arguments) {
        Tool tool = behind((script.startsWith("zookeeper-") ? "" : "kafka-") + script + ".sh")
                .orElseThrow();
        try {
            Path stdout = Files.createTempFile(folder, script, ".out");
            Path stderr = Files.createTempFile(folder, script, ".err");
            try (var out = new PrintWriter(stdout.toFile(), UTF_8);
                    var err = new PrintWriter(stderr.toFile(), UTF_8)) {
                return new Outcome(tool.run(out, err, arguments.toArray(String[]::new)), stdout, stderr);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
