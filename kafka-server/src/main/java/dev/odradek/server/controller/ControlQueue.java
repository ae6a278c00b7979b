package dev.odradek.server.controller;

import dev.odradek.network.BrokerLink;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The controller's requests to one run of one broker: sent in order, one at a time, each until it is answered. Any
 * thread may call it; its state belongs to the event loop.
 */
final class ControlQueue {
    static final int CAPACITY = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(ControlQueue.class);
    private static final long RETRY_MS = 100;

    private final EventLoop loop;
    private final BrokerLink link;
    private final long timeoutMs;
    private final BiConsumer<Request<?>, Message> onAnswer;
    private final Runnable onOverflow;

    /** The first is in flight, or about to be sent again. */
    private final Deque<Entry> backlog = new ArrayDeque<>();

    private boolean failing;

    private record Entry(Request<?> request, List<CompletableFuture<Boolean>> waiters) {
        void release(boolean answered) {
            waiters.forEach(waiter -> waiter.complete(answered));
            waiters.clear();
        }
    }

    /** @param onOverflow hears that the backlog was dropped, so that the broker needs the whole state again */
    ControlQueue(
            EventLoop loop,
            BrokerLink link,
            long timeoutMs,
            BiConsumer<Request<?>, Message> onAnswer,
            Runnable onOverflow) {
        this.loop = loop;
        this.link = link;
        this.timeoutMs = timeoutMs;
        this.onAnswer = onAnswer;
        this.onOverflow = onOverflow;
    }

    void add(Request<?> request) {
        loop.execute(() -> {
            if (backlog.size() >= CAPACITY) {
                while (backlog.size() > 1) {
                    backlog.removeLast().release(false);
                }
                onOverflow.run();
                return;
            }
            backlog.add(new Entry(request, new ArrayList<>()));
            if (backlog.size() == 1) {
                sendFirst();
            }
        });
    }

    /** True once all that was added so far is answered; false as soon as the broker proves unreachable. */
    CompletableFuture<Boolean> whenAnswered() {
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        loop.execute(() -> {
            if (backlog.isEmpty()) {
                waiter.complete(true);
            } else {
                backlog.getLast().waiters.add(waiter);
            }
        });
        return waiter;
    }

    /** Nothing may be added afterwards. */
    void close() {
        loop.execute(() -> {
            backlog.forEach(entry -> entry.release(false));
            backlog.clear();
            link.close();
        });
    }

    private void sendFirst() {
        Entry first = backlog.peek();
        if (first != null) {
            link.send(first.request, timeoutMs).whenCompleteAsync(this::onOutcome, loop);
        }
    }

    private void onOutcome(@Nullable Message response, @Nullable Throwable failure) {
        if (backlog.isEmpty()) {
            return;
        }
        if (response == null) {
            if (!failing) {
                LOG.warn("The controller cannot reach {} and keeps trying: {}", link.address(), reason(failure));
            }
            failing = true;
            backlog.forEach(entry -> entry.release(false));
            loop.schedule(this::sendFirst, RETRY_MS, TimeUnit.MILLISECONDS);
            return;
        }
        failing = false;
        Entry answered = backlog.remove();
        onAnswer.accept(answered.request, response);
        answered.release(true);
        sendFirst();
    }

    private static String reason(@Nullable Throwable failure) {
        return String.valueOf(failure != null && failure.getCause() != null ? failure.getCause() : failure);
    }
}
