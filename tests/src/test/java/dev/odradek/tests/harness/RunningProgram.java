package dev.odradek.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A process that a test started. Its output goes to files, and it does not outlive the tests' JVM. */
public final class RunningProgram implements AutoCloseable {
    private static final Path OUTPUT = Folders.own("process-output");
    private static final AtomicInteger STARTED = new AtomicInteger();
    private static final Duration EXIT_TIMEOUT = Duration.ofMinutes(3);

    private final String name;
    private final Path stdout;
    private final Path stderr;
    private final Process process;

    RunningProgram(String name, ProcessBuilder builder) {
        this.name = "%03d-%s".formatted(STARTED.incrementAndGet(), name);
        stdout = OUTPUT.resolve(this.name + ".out");
        stderr = OUTPUT.resolve(this.name + ".err");
        try {
            process = builder.redirectOutput(stdout.toFile())
                    .redirectError(stderr.toFile())
                    .start();
            killWithThisJvm();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        OutputOnFailure.watch(this);
        LeaksInProcesses.watch(this);
    }

    /** However this JVM ends, even by kill -9, the watchdog's input ends with it. */
    private void killWithThisJvm() throws IOException {
        Process watchdog = new ProcessBuilder("sh", "-c", "trap '' INT HUP; read -r _ || kill -9 " + pid()).start();
        process.onExit().thenRun(watchdog::destroyForcibly);
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** User and system time so far, of all its threads. */
    public long cpuNs() {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    public long residentBytes() {
        String kibibytes = new Program("ps", "ps", "-o", "rss=", "-p", pid())
                .run()
                .assertSucceeded()
                .stdout();
        return Long.parseLong(kibibytes.strip()) << 10;
    }

    /** Standard output so far, and then standard error. */
    public String output() {
        return new String(Folders.read(stdout), UTF_8) + new String(Folders.read(stderr), UTF_8);
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    /** Writes all of its input, on another thread in case it stops reading. */
    void feed(byte[] input) {
        CompletableFuture.runAsync(() -> {
            try (OutputStream stdin = stdin()) {
                stdin.write(input);
            } catch (IOException endedEarly) {
                // Its exit code and output tell the test why.
            }
        });
    }

    /** Fails at once if the process ends without printing the text. */
    public RunningProgram awaitOutput(String text) {
        Patience.await(name + " prints '" + text + "'").until(() -> !isAlive() || output().contains(text));
        if (!output().contains(text)) {
            throw new AssertionError("%s ended without printing '%s':%n%s".formatted(name, text, tail()));
        }
        return this;
    }

    public Outcome awaitExit() {
        return awaitExit(EXIT_TIMEOUT);
    }

    public Outcome awaitExit(Duration limit) {
        process.onExit().completeOnTimeout(process, limit.toSeconds(), SECONDS).join();
        if (isAlive()) {
            throw new AssertionError(name + " has not ended after " + limit.toSeconds() + " s");
        }
        return new Outcome(process.exitValue(), stdout, stderr);
    }

    /** Sends a signal by its name: TERM, INT, STOP, CONT. */
    public RunningProgram signal(String signal) {
        new Program("kill", "sh", "-c", "kill -s " + signal + " " + pid()).run().assertSucceeded();
        return this;
    }

    /** kill -9, of its children too. */
    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    String tail() {
        var lines = output().lines().toList();
        return "---- " + stdout + " and .err\n"
                + String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
    }
}
