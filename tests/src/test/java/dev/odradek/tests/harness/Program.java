package dev.odradek.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** A command to run as a process of its own. */
public final class Program {
    private static final List<String> LAUNCHER_VARIABLES = List.of("JMX_PORT", "LOG_DIR", "JAVA_TOOL_OPTIONS");

    /** Debian's own, which is the one that sees its python3-kafka package. */
    private static final String PYTHON = System.getProperty("python", "/usr/bin/python3");

    private final String name;
    private final ProcessBuilder builder = new ProcessBuilder();

    /** The name labels its output. It runs on the tests' own JDK, and inherits no setting meant for a launcher. */
    public Program(String name, Object... command) {
        this.name = name;
        builder.environment().keySet().removeIf(key -> key.startsWith("KAFKA_") || LAUNCHER_VARIABLES.contains(key));
        env("JAVA_HOME", System.getProperty("java.home"));
        args(command);
    }

    /** One of the scripts in tests/clients. */
    public static Program python(String script) {
        return new Program(
                "kafka-python", PYTHON, Folders.MODULE.resolve("clients").resolve(script));
    }

    /** Adds arguments. A collection among them adds each of its elements. */
    public Program args(Object... arguments) {
        Arrays.stream(arguments).forEach(argument -> {
            if (argument instanceof Collection<?> several) {
                args(several.toArray());
            } else {
                builder.command().add(argument.toString());
            }
        });
        return this;
    }

    /** Has another command run this one. */
    Program under(String... wrapper) {
        builder.command().addAll(0, List.of(wrapper));
        return this;
    }

    public Program env(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    public Program in(Path workingDirectory) {
        builder.directory(workingDirectory.toFile());
        return this;
    }

    /** Takes its standard input from a file. */
    public Program reading(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** Starts it with its standard input left open. */
    public RunningProgram start() {
        return new RunningProgram(name, builder);
    }

    public Outcome run() {
        return run("");
    }

    public Outcome run(String input) {
        return run(input.getBytes(UTF_8));
    }

    /** Runs it to its end with this standard input. */
    public Outcome run(byte[] input) {
        try (RunningProgram running = start()) {
            running.feed(input);
            return running.awaitExit();
        }
    }
}
