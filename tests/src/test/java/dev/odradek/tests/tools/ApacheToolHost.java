package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Runs on Apache Kafka's jars, and runs one of its tools for each line of standard input: a folder, a class and its
 * arguments, parted by tabs. The folder receives the files out, err and, last, exit.
 */
public final class ApacheToolHost {
    /** Unwinds a tool that wants to end the JVM. */
    private static final class Ended extends Error {
        private static final long serialVersionUID = 1L;
    }

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private Integer exitCode;

    private ApacheToolHost() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        var host = new ApacheToolHost();
        host.interceptExits();
        // Set once, because Scala keeps the streams that it first sees.
        System.setOut(new PrintStream(host.out, true, UTF_8));
        System.setErr(new PrintStream(host.err, true, UTF_8));
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split("\t", -1);
            host.run(Path.of(words[0]), words[1], Arrays.copyOfRange(words, 2, words.length));
        }
    }

    private void interceptExits() throws ReflectiveOperationException {
        boolean isKafka4 = ClassLoader.getSystemResource("org/apache/kafka/common/utils/Exit.class") == null;
        String exit = "org.apache.kafka.common.utils." + (isKafka4 ? "internals.Exit" : "Exit");
        Class<?> procedure = Class.forName(exit + "$Procedure");
        InvocationHandler onExit = (proxy, method, arguments) -> {
            // A tool that catches Ended may try to exit again, with another code.
            exitCode = exitCode == null ? (Integer) arguments[0] : exitCode;
            throw new Ended();
        };
        Class.forName(exit)
                .getMethod("setExitProcedure", procedure)
                .invoke(null, Proxy.newProxyInstance(procedure.getClassLoader(), new Class<?>[] {procedure}, onExit));
    }

    private void run(Path results, String mainClass, String[] arguments)
            throws IOException, ReflectiveOperationException {
        out.reset();
        err.reset();
        exitCode = null;
        try {
            Class.forName(mainClass).getMethod("main", String[].class).invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            if (exitCode == null) {
                e.getCause().printStackTrace(System.err);
                exitCode = 1;
            }
        }
        Files.write(results.resolve("out"), out.toByteArray());
        Files.write(results.resolve("err"), err.toByteArray());
        Path unfinished =
                Files.writeString(results.resolve("unfinished"), exitCode == null ? "0" : exitCode.toString());
        Files.move(unfinished, results.resolve("exit"));
    }
}
