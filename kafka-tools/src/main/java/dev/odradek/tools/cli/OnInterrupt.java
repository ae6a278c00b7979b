package dev.odradek.tools.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Until it is closed, Ctrl-C or SIGTERM runs an action, and the JVM then waits a while for the close. */
public final class OnInterrupt implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);

    public OnInterrupt(Runnable action, Duration patience) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupt(action, patience), "interrupt"));
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void interrupt(Runnable action, Duration patience) {
        if (closed.getCount() == 0) {
            return;
        }
        action.run();
        try {
            boolean unused = closed.await(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
