package dev.odradek.tools.console;

import dev.odradek.clients.producer.Callback;
import dev.odradek.clients.producer.RecordMetadata;
import dev.odradek.common.InvalidRecordException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the lines that the brokers acknowledge, and reports the first that fail. Thread-safe. */
public final class Deliveries {
    private static final int MAX_REPORTS = 10;

    private final PrintWriter err;
    private final AtomicLong acknowledged = new AtomicLong();
    private long failures;
    private volatile boolean hopeless;

    public Deliveries(PrintWriter err) {
        this.err = err;
    }

    /** Not a lambda: without the optimizing compiler, which tools go without, each capture is a call into the JVM. */
    public Callback callbackFor(long lineNumber) {
        return new Callback() {
            @Override
            public void onCompletion(RecordMetadata where, @Nullable Exception failure) {
                onOutcome(lineNumber, failure);
            }
        };
    }

    public void onOutcome(long lineNumber, @Nullable Exception failure) {
        if (failure == null) {
            acknowledged.incrementAndGet();
        } else {
            onFailure(lineNumber, failure);
        }
    }

    public long acknowledged() {
        return acknowledged.get();
    }

    /** Whether a line failed through no fault of its own, after all retries, so that the later ones would too. */
    public boolean isHopeless() {
        return hopeless;
    }

    private synchronized void onFailure(long lineNumber, Exception failure) {
        if (!hopeless && failures++ < MAX_REPORTS) {
            err.println("Error: line " + lineNumber + " was not acknowledged: " + Tool.describe(failure));
        }
        if (!(failure instanceof RecordTooLargeException || failure instanceof InvalidRecordException)) {
            hopeless = true;
        }
    }
}
