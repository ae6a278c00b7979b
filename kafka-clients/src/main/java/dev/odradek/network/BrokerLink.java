package dev.odradek.network;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Connection} to one address that opens on first use, and again after it broke. Any thread may call it.
 * It never repeats a request: what is safe to repeat, and when, is for the caller to say.
 */
public final class BrokerLink implements AutoCloseable {
    private final EventLoop loop;
    private final HostPort address;
    private final ConnectionOptions options;

    /** A future for each call, because the stages of a shared one would run in reverse order. */
    private final List<CompletableFuture<Connection>> waiting = new ArrayList<>();

    private @Nullable Connection connection;
    private boolean opening;
    private boolean closed;

    public BrokerLink(EventLoop loop, HostPort address, ConnectionOptions options) {
        this.loop = loop;
        this.address = address;
        this.options = options;
    }

    public HostPort address() {
        return address;
    }

    /** Sends at the highest common version. The timeout starts once the connection is open. */
    public <R extends Message> CompletableFuture<R> send(Request<R> request, long timeoutMs) {
        return call(open -> open.send(request, timeoutMs));
    }

    /** Runs {@code use} on the event loop with an open connection; for fetches and for choosing a version. */
    public <T> CompletableFuture<T> call(Function<Connection, CompletableFuture<T>> use) {
        if (loop.inEventLoop()) {
            return connected().thenCompose(use);
        }
        try {
            return CompletableFuture.supplyAsync(() -> call(use), loop).thenCompose(Function.identity());
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(closedLink());
        }
    }

    private CompletableFuture<Connection> connected() {
        if (closed) {
            return CompletableFuture.failedFuture(closedLink());
        }
        if (connection != null && connection.isOpen()) {
            return CompletableFuture.completedFuture(connection);
        }
        CompletableFuture<Connection> turn = new CompletableFuture<>();
        waiting.add(turn);
        if (!opening) {
            opening = true;
            Connection.open(loop, address, options).whenComplete(this::onOpened);
        }
        return turn;
    }

    private void onOpened(@Nullable Connection opened, @Nullable Throwable failure) {
        opening = false;
        connection = opened;
        if (closed) {
            closeOnLoop();
            return;
        }
        List<CompletableFuture<Connection>> turns = takeWaiting();
        turns.forEach(opened != null ? turn -> turn.complete(opened) : turn -> turn.completeExceptionally(failure));
    }

    private List<CompletableFuture<Connection>> takeWaiting() {
        List<CompletableFuture<Connection>> turns = List.copyOf(waiting);
        waiting.clear();
        return turns;
    }

    /** Fails all calls that are under way, and all later ones. */
    @Override
    public void close() {
        try {
            loop.execute(this::closeOnLoop);
        } catch (RejectedExecutionException ignored) {
            // A loop that has shut down has closed its sockets.
        }
    }

    private void closeOnLoop() {
        closed = true;
        if (connection != null) {
            connection.close();
        }
        takeWaiting().forEach(turn -> turn.completeExceptionally(closedLink()));
    }

    private IOException closedLink() {
        return new IOException("the link to " + address + " is closed");
    }
}
