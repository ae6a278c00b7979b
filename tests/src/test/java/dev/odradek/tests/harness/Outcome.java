package dev.odradek.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** How a program ended, and what it printed. */
public record Outcome(int exitCode, Path stdoutFile, Path stderrFile) {
    public byte[] stdoutBytes() {
        return Folders.read(stdoutFile);
    }

    public String stdout() {
        return new String(stdoutBytes(), UTF_8);
    }

    public String stderr() {
        return new String(Folders.read(stderrFile), UTF_8);
    }

    public Outcome assertSucceeded() {
        assertThat(exitCode).as("exit code, after %s", stderr()).isZero();
        return this;
    }

    /** Asserts a non-zero exit, one line on standard error with all these parts, and no stack trace anywhere. */
    public void assertFailedWith(String... messageParts) {
        assertThat(exitCode).as("exit code, after %s", stderr()).isNotZero();
        assertThat(stderr()).hasLineCount(1).contains(messageParts);
        assertThat(stdout()).doesNotContain("\tat ");
    }
}
