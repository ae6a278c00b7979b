package dev.odradek.server.network;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Room for requests that take more than one read. A request claims its whole length at once, so none waits while it
 * holds a claim. One that is larger than the pool has the pool to itself. Thread-safe.
 */
final class MemoryPool {
    private final long limitBytes;
    private final Deque<Claim> waiting = new ArrayDeque<>();
    private long usedBytes;
    private long stalls;
    /** The oldest and the newest take turns: nobody starves, and who comes after a stalled crowd passes it. */
    private boolean newestIsNext;

    MemoryPool(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    synchronized long usedBytes() {
        return usedBytes;
    }

    /** {@code onGranted} runs, on any thread, if the claim had to wait. */
    Claim claim(int bytes, Runnable onGranted) {
        Claim claim = new Claim(bytes, onGranted);
        List<Claim> granted;
        synchronized (this) {
            claim.stallsBefore = stalls;
            waiting.add(claim);
            granted = grant();
        }
        granted.remove(claim);
        granted.forEach(other -> other.onGranted.run());
        return claim;
    }

    private List<Claim> grant() {
        List<Claim> granted = new ArrayList<>(0);
        while (!waiting.isEmpty()) {
            Claim next = newestIsNext ? waiting.getLast() : waiting.getFirst();
            if (usedBytes > 0 && usedBytes + next.bytes > limitBytes) {
                break;
            }
            granted.add(newestIsNext ? waiting.removeLast() : waiting.removeFirst());
            usedBytes += next.bytes;
            next.granted = true;
            newestIsNext = !newestIsNext;
        }
        return granted;
    }

    final class Claim {
        final int bytes;

        private final Runnable onGranted;
        private volatile boolean granted;
        private long stallsBefore;

        private Claim(int bytes, Runnable onGranted) {
            this.bytes = bytes;
            this.onGranted = onGranted;
        }

        boolean isGranted() {
            return granted;
        }

        boolean keepsOthersWaiting() {
            synchronized (MemoryPool.this) {
                return granted && !waiting.isEmpty();
            }
        }

        void reportStall() {
            synchronized (MemoryPool.this) {
                stalls++;
            }
        }

        boolean waitedBehindAStall() {
            synchronized (MemoryPool.this) {
                return stalls > stallsBefore;
            }
        }

        /** Gives the room back, or stops waiting for it. */
        void release() {
            List<Claim> others;
            synchronized (MemoryPool.this) {
                if (granted) {
                    granted = false;
                    usedBytes -= bytes;
                } else {
                    waiting.remove(this);
                }
                others = grant();
            }
            others.forEach(other -> other.onGranted.run());
        }
    }
}
