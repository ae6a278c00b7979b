package dev.odradek.tools.mirror;

import dev.odradek.common.InvalidRecordException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.InvalidTimestampException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.tools.cli.Tool;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which failures end the mirror, and keeps the first such, of which the others are echoes. Thread-safe. */
final class Failures {
    private static final int MAX_REPORTED_SKIPS = 100;

    private final boolean skipRefused;
    private final Consumer<String> warn;
    private volatile @Nullable String fatal;
    private long skipped;

    Failures(boolean skipRefused, Consumer<String> warn) {
        this.skipRefused = skipRefused;
        this.warn = warn;
    }

    /** Whether to go on without this record. A target that is merely away never costs one. */
    synchronized boolean skips(TopicPartition from, long offset, Exception cause) {
        if (isFatal()) {
            return false;
        }
        String record = "offset " + offset + " of " + from;
        String reason = Tool.describe(cause).replaceFirst("\\.$", "");
        boolean refused = cause instanceof RecordTooLargeException
                || cause instanceof InvalidRecordException
                || cause instanceof InvalidTimestampException;
        if (refused && skipRefused) {
            if (++skipped <= MAX_REPORTED_SKIPS || skipped % MAX_REPORTED_SKIPS == 0) {
                warn.accept("Skipped " + record + " (" + skipped + " so far): " + reason + ".");
            }
            return true;
        }
        fatal = "Cannot deliver " + record + ": " + reason + ". It is not committed, so a restart tries it again"
                + (refused ? "; --abort.on.send.failure false skips it." : ".");
        return false;
    }

    synchronized void onFatal(Throwable cause) {
        if (!isFatal()) {
            fatal = Tool.describe(cause);
        }
    }

    boolean isFatal() {
        return fatal != null;
    }

    Optional<String> fatal() {
        return Optional.ofNullable(fatal);
    }

    synchronized long skipped() {
        return skipped;
    }
}
