package dev.odradek.tests.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.odradek.tests.harness.Folders;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Waits until the JIT compilers of brokers and client have gone quiet. On a few cores they take most of the machine for
 * a minute, and again after each change of load, so a fixed time would measure some servers cold. It needs Linux.
 */
record WarmUp(List<Long> pids, int limitS) {
    private static final int QUIET_S = 3;

    /** Of one core. A tick in /proc is a hundredth of a second. */
    private static final int QUIET_PERCENT = 10;

    private static final int USER_TICKS_FIELD = 11;

    void await() throws InterruptedException {
        List<Long> ticks = new ArrayList<>(List.of(compilerTicks()));
        for (int second = 1; second <= limitS; second++) {
            SECONDS.sleep(1);
            ticks.add(compilerTicks());
            if (second < QUIET_S) {
                continue;
            }
            // A JVM may end a compiler thread, whose time then leaves the sum.
            long percent = Math.abs(ticks.get(second) - ticks.get(second - QUIET_S)) / QUIET_S;
            if (percent <= QUIET_PERCENT) {
                return;
            }
            if (second == limitS) {
                System.err.printf("The warm-up ended at its limit, with the compilers on %d%% of a core.%n", percent);
            }
        }
    }

    private long compilerTicks() {
        return pids.stream()
                .flatMap(pid -> Folders.list(Path.of("/proc/" + pid, "task"), "").stream())
                .mapToLong(WarmUp::ticksIfCompiler)
                .sum();
    }

    private static long ticksIfCompiler(Path thread) {
        try {
            String[] nameAndRest = new String(Folders.read(thread.resolve("stat")), US_ASCII).split("\\) ", 2);
            return nameAndRest[0].contains("CompilerThre")
                    ? Long.parseLong(nameAndRest[1].split(" ", -1)[USER_TICKS_FIELD])
                    : 0;
        } catch (UncheckedIOException ended) {
            return 0;
        }
    }
}
