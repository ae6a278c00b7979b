package dev.odradek.clients.consumer;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The queue from the loop, which fetches, to the application's thread, which reads. It counts the bytes in between. */
final class Prefetched {
    private final Queue<Fetched> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private final long budgetBytes;
    private final Runnable onRoom;

    /** The application thread's: what it met while the partition was paused. It precedes all that is in the queue. */
    private final Deque<Fetched> held = new ArrayDeque<>();

    private long heldBytes;

    Prefetched(long budgetBytes, Runnable onRoom) {
        this.budgetBytes = budgetBytes;
        this.onRoom = onRoom;
    }

    /** Whether to start another fetch. Those under way, one for each broker, come on top of the budget. */
    boolean hasRoom() {
        return bytes.get() < budgetBytes;
    }

    void add(Fetched fetched) {
        bytes.addAndGet(fetched.sizeInBytes());
        queue.add(fetched);
    }

    /** What this returns counts until it is given to {@link #release}. Its partition may be paused. */
    @Nullable
    Fetched poll() {
        if (!held.isEmpty()) {
            for (Iterator<Fetched> each = held.iterator(); each.hasNext(); ) {
                Fetched fetched = each.next();
                if (!fetched.feed.isOnHold()) {
                    each.remove();
                    heldBytes -= fetched.sizeInBytes();
                    return fetched;
                }
            }
        }
        return queue.poll();
    }

    /**
     * Keeps what was polled until its partition is resumed. Returns false if paused partitions would then take more
     * than half the budget, which could starve the others.
     *
     * @param begun whether reading it has begun, which puts it before all else that is held
     */
    boolean hold(Fetched fetched, boolean begun) {
        if (heldBytes + fetched.sizeInBytes() > budgetBytes / 2) {
            return false;
        }
        fetched.detach();
        heldBytes += fetched.sizeInBytes();
        if (begun) {
            held.addFirst(fetched);
        } else {
            held.addLast(fetched);
        }
        return true;
    }

    void release(Fetched fetched) {
        int size = fetched.sizeInBytes();
        fetched.release();
        long left = bytes.addAndGet(-size);
        if (left < budgetBytes && left + size >= budgetBytes) {
            onRoom.run();
        }
    }

    /** Call once all feeds are cancelled. */
    void clear() {
        for (Fetched fetched = poll(); fetched != null; fetched = poll()) {
            release(fetched);
        }
    }
}
