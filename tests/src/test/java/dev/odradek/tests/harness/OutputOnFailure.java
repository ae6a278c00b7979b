package dev.odradek.tests.harness;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** When a test fails, prints the last lines of every process that ran during it. JUnit applies it to all tests. */
public final class OutputOnFailure implements BeforeEachCallback, TestWatcher {
    private static final Queue<RunningProgram> PROGRAMS = new ConcurrentLinkedQueue<>();

    static void watch(RunningProgram program) {
        PROGRAMS.add(program);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        PROGRAMS.removeIf(program -> !program.isAlive());
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        System.err.println("==== Processes during " + context.getDisplayName());
        PROGRAMS.stream()
                .filter(program -> !program.output().isEmpty())
                .forEach(program -> System.err.println(program.tail()));
    }
}
