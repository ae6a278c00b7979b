package dev.odradek.tests.benchmark.load;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;

/** A load program's side of being watched. Each byte of its input marks the end of a window and the start of the next. */
public final class Marks {
    public static final String READY = "The load is running";
    public static final String ELAPSED_NS = "elapsedNs";

    private Marks() {}

    /** Prints at each mark what has happened since the one before, and returns when the benchmark has seen enough. */
    public static void answer(Supplier<Map<String, ? extends Number>> sinceLastCall) throws IOException {
        System.out.println(READY);
        for (long startNs = System.nanoTime(); System.in.read() >= 0; ) {
            long nowNs = System.nanoTime();
            String readings = sinceLastCall.get().entrySet().stream()
                    .map(Object::toString)
                    .collect(joining(" "));
            System.out.println(ELAPSED_NS + "=" + (nowNs - startNs) + " " + readings);
            startNs = nowNs;
        }
    }

    /** From here on, an exception in any thread ends the program, and so fails its row. */
    public static void failOnAnyException() {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(failure.toString()));
    }

    public static void fail(String problem) {
        System.err.println(problem);
        Runtime.getRuntime().halt(1);
    }
}
