package dev.odradek.server.replication;

/** A reader that waits on a replica. It is told from any thread, perhaps under a lock, and must only take note. */
public interface ReplicaWatcher {
    enum Change {
        LOG_END,
        /** The high watermark or the start offset. */
        VISIBLE_RANGE,
        /** The role, the epoch or the ISR. */
        LEADERSHIP
    }

    void onChange(Change change);
}
