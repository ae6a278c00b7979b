package dev.odradek.server.coordinator;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/**
 * A shard's alarms, by name. Nearly every request puts one off, so that costs no timer: the one that runs is left to
 * ring early, and is then started again.
 */
final class Alarms {
    private final Scheduler scheduler;
    private final Map<Object, Alarm> byName = new HashMap<>();

    private final class Alarm {
        final long timerAtMs;
        final Future<?> timer;
        long atMs;
        Runnable action;

        Alarm(Object name, long atMs, Runnable action) {
            this.atMs = atMs;
            this.action = action;
            timerAtMs = atMs;
            timer = scheduler.schedule(() -> onTimer(name, this), atMs - scheduler.nowMs());
        }
    }

    Alarms(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void set(Object name, long atMs, Runnable action) {
        Alarm running = byName.get(name);
        if (running != null && running.timerAtMs <= atMs) {
            running.atMs = atMs;
            running.action = action;
        } else if (atMs != Tenure.NEVER) {
            drop(name);
            byName.put(name, new Alarm(name, atMs, action));
        }
    }

    void drop(Object name) {
        Alarm running = byName.remove(name);
        if (running != null) {
            running.timer.cancel(false);
        }
    }

    void dropAll() {
        byName.values().forEach(alarm -> alarm.timer.cancel(false));
        byName.clear();
    }

    /** A timer that was already due when it was cancelled still gets here. */
    private void onTimer(Object name, Alarm alarm) {
        if (!byName.remove(name, alarm)) {
            return;
        }
        if (alarm.atMs <= Math.max(alarm.timerAtMs, scheduler.nowMs())) {
            alarm.action.run();
        } else {
            set(name, alarm.atMs, alarm.action);
        }
    }
}
