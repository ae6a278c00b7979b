package dev.odradek.clients.consumer;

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

    /** What this returns counts until it is given to {@link #release}. */
    @Nullable
    Fetched poll() {
        return queue.poll();
    }

    void release(Fetched fetched) {
        int size = fetched.sizeInBytes();
        fetched.release();
        long left = bytes.addAndGet(-size);
        if (left < budgetBytes && left + size >= budgetBytes) {
            onRoom.run();
        }
    }

    void clear() {
        for (Fetched fetched = poll(); fetched != null; fetched = poll()) {
            release(fetched);
        }
    }
}
