package dev.odradek.server.network;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that large requests take, over all connections. Small ones, such as heartbeats, never wait for it.
 * When it is used up, one connection at a time may overdraw: otherwise half-read requests could wait for each other.
 * Thread-safe.
 */
final class RequestMemory {
    /** Requests up to this size are not counted. */
    static final int SMALL_BYTES = 64 * 1024;

    enum Verdict {
        GRANTED,
        OVERDRAWN,
        WAIT
    }

    private final long limitBytes;
    private final Set<Account> waiting = new LinkedHashSet<>();
    private long usedBytes;
    private @Nullable Account overdrawing;

    RequestMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    synchronized long usedBytes() {
        return usedBytes;
    }

    /** One connection's share. */
    final class Account {
        private final Runnable retry;
        private long heldBytes;

        /** {@code retry} runs, on any thread, when it is worth asking again after {@link Verdict#WAIT}. */
        Account(Runnable retry) {
            this.retry = retry;
        }

        /** Asks to hold this much in all. On {@link Verdict#WAIT} it holds what it held. */
        Verdict request(long bytes) {
            synchronized (RequestMemory.this) {
                boolean fits = bytes <= heldBytes || usedBytes - heldBytes + bytes <= limitBytes;
                if (!fits && overdrawing == null) {
                    overdrawing = this;
                }
                if (!fits && overdrawing != this) {
                    waiting.add(this);
                    return Verdict.WAIT;
                }
                usedBytes += bytes - heldBytes;
                heldBytes = bytes;
                return overdrawing == this ? Verdict.OVERDRAWN : Verdict.GRANTED;
            }
        }

        /** A request is done with, or the connection is. Holds no more than {@code bytes}, and ends an overdraft. */
        void shrinkTo(long bytes) {
            List<Account> woken;
            synchronized (RequestMemory.this) {
                long freed = Math.max(0, heldBytes - bytes);
                usedBytes -= freed;
                heldBytes -= freed;
                if (overdrawing == this) {
                    overdrawing = null;
                }
                waiting.remove(this);
                woken = List.copyOf(waiting);
                waiting.clear();
            }
            woken.forEach(account -> account.retry.run());
        }

        boolean keepsOthersWaiting() {
            synchronized (RequestMemory.this) {
                return overdrawing == this && !waiting.isEmpty();
            }
        }
    }
}
