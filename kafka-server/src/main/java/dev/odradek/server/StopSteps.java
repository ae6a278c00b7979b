package dev.odradek.server;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a broker must do to stop, collected while it starts. A start that fails undoes just what it has done. */
final class StopSteps {
    private static final Logger LOG = LoggerFactory.getLogger(StopSteps.class);

    private final Deque<Runnable> steps = new ArrayDeque<>();

    /** The usual place: before the steps of all that was started earlier. */
    void first(Runnable step) {
        steps.addFirst(step);
    }

    /** For what the parts that were started earlier still use. */
    void last(Runnable step) {
        steps.addLast(step);
    }

    synchronized void run() {
        while (!steps.isEmpty()) {
            try {
                steps.removeFirst().run();
            } catch (RuntimeException e) {
                LOG.error("A step of the stop failed; going on with the others", e);
            }
        }
    }
}
