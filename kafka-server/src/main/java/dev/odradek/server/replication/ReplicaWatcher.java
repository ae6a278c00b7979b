package dev.odradek.server.replication;

/** A reader that waits on a replica. It is told from any thread, perhaps under a lock, and must only take note. */
public interface ReplicaWatcher {
    enum Change {
        LOG_END,
        START,
        /** The high watermark, or an offset that moves with it. */
        VISIBLE_RANGE,
        /** The role, the epoch or the ISR. */
        LEADERSHIP
    }

    void onChange(Change change);
}
