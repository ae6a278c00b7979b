package dev.odradek.tests.harness;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs javac, jar and jdeps inside this JVM. */
public final class JdkTools {
    private JdkTools() {}

    /** Compiles against the tests' own class path. */
    public static void compile(List<Path> sources, Path classes) {
        String classPath = System.getProperty("java.class.path");
        Stream<Object> options = Stream.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", classes);
        run("javac", Stream.concat(options, sources.stream()).toArray());
    }

    /** Returns what the tool printed, and fails with that if the tool does. */
    public static String run(String tool, Object... arguments) {
        var output = new StringWriter();
        var printer = new PrintWriter(output);
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        if (ToolProvider.findFirst(tool).orElseThrow().run(printer, printer, words) != 0) {
            throw new AssertionError(tool + " failed: " + output);
        }
        return output.toString();
    }
}
