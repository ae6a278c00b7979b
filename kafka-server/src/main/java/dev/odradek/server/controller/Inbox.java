package dev.odradek.server.controller;

import dev.odradek.server.zk.ControllerSeat;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How other threads reach the controller's. What arrives while it is busy is handled as one batch. */
final class Inbox implements ControllerSeat.Listener {
    private static final int MAX_COMMANDS = 100_000;

    private @Nullable Batch waiting;
    private boolean closed;

    /** ZooKeeper's changes are noted by what to read again, so that repeats take no room. */
    static final class Batch {
        final Set<String> topics = new LinkedHashSet<>();
        final List<Consumer<ControllerState>> events = new ArrayList<>();
        final List<Command<?>> commands = new ArrayList<>();
        boolean sessionLost;
        boolean reload;
        boolean seat;
        boolean brokers;
        boolean logDirs;
        boolean orders;
    }

    @Override
    public synchronized void onSeatChanged() {
        batch().seat = true;
    }

    @Override
    public void onReconnected() {
        requestReload();
    }

    @Override
    public synchronized void onSessionLost() {
        batch().sessionLost = true;
    }

    synchronized void requestReload() {
        batch().reload = true;
    }

    synchronized void onBrokersChanged() {
        batch().brokers = true;
    }

    synchronized void onLogDirEvent() {
        batch().logDirs = true;
    }

    synchronized void onOrdersChanged() {
        batch().orders = true;
    }

    synchronized void onTopicChanged(String name) {
        batch().topics.add(name);
    }

    /** For what comes at most once for each request sent to a broker, change of settings or tick of a timer. */
    synchronized void onEvent(Consumer<ControllerState> event) {
        batch().events.add(event);
    }

    /** False if there is no room. */
    synchronized boolean offer(Command<?> command) {
        return !closed
                && batch().commands.size() < MAX_COMMANDS
                && batch().commands.add(command);
    }

    /** Blocks until there is work. Null once the inbox is closed and empty. */
    synchronized @Nullable Batch take() throws InterruptedException {
        while (waiting == null && !closed) {
            wait();
        }
        Batch taken = waiting;
        waiting = null;
        return taken;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private Batch batch() {
        if (waiting == null) {
            waiting = new Batch();
            notifyAll();
        }
        return waiting;
    }
}
