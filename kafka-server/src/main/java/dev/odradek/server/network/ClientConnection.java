package dev.odradek.server.network;

import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.WireWriter;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsResponse;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one connection's requests in order. A produce starts as soon as the produce before it has appended; any other
 * request runs alone. Responses leave in the order of the requests, with one flush for each pass of the event loop.
 */
final class ClientConnection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

    private static final int MAX_UNANSWERED = 1024;

    /** With this many frames waiting, or one of this size, the socket is no longer read. */
    private static final int MAX_BACKLOG_FRAMES = 8;

    private static final int MAX_BACKLOG_BYTES = 64 * 1024;

    final Channel channel;
    final String listener;
    final InetSocketAddress peer;

    private final RequestSink sink;
    private final Deque<ByteBuf> backlog = new ArrayDeque<>();
    private final Deque<Exchange> unanswered = new ArrayDeque<>();
    private final AtomicBoolean progressScheduled = new AtomicBoolean();
    private final Runnable progress = this::progress;
    private long backlogBytes;
    private boolean aborted;

    ClientConnection(Channel channel, InetSocketAddress peer, String listener, RequestSink sink) {
        this.channel = channel;
        this.peer = peer;
        this.listener = listener;
        this.sink = sink;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf frame = (ByteBuf) message;
        if (aborted) {
            frame.release();
            return;
        }
        backlog.add(frame);
        backlogBytes += frame.readableBytes();
        dispatchBacklog();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (!backlog.isEmpty()) {
            scheduleProgress();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        scheduleProgress();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && unanswered.isEmpty()) {
            abort(new IOException("idle for connections.max.idle.ms"));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException) {
            // The client is gone, but what it sent with acks=0 is still to be appended.
            LOG.debug("Lost the connection from {}: {}", peer, cause.getMessage());
            channel.close();
        } else {
            abort(cause);
        }
    }

    /** Any thread may call this. */
    void scheduleProgress() {
        if (progressScheduled.compareAndSet(false, true)) {
            channel.eventLoop().execute(progress);
        }
    }

    private void progress() {
        progressScheduled.set(false);
        boolean wrote = false;
        while (!unanswered.isEmpty() && unanswered.element().response.isDone()) {
            wrote |= respond(unanswered.remove());
        }
        if (wrote) {
            channel.flush();
        }
        dispatchBacklog();
    }

    private boolean respond(Exchange exchange) {
        try {
            Message response = exchange.response.join();
            if (exchange.withheld || !channel.isActive()) {
                return false;
            }
            WireWriter.writeResponse(channel, readableHeader(exchange.header), response);
            return true;
        } catch (RuntimeException | Error e) {
            channel.flush();
            abort(e instanceof CompletionException && e.getCause() != null ? e.getCause() : e);
            return false;
        } finally {
            exchange.finish();
        }
    }

    /** A client that is ahead of us learns so in version 0, which every client can read. */
    private static RequestHeader readableHeader(RequestHeader header) {
        return header.api() == ApiKey.API_VERSIONS && header.version() > ApiVersionsResponse.MAX_VERSION
                ? new RequestHeader(header.api(), 0, header.correlationId(), null)
                : header;
    }

    private void dispatchBacklog() {
        while (!backlog.isEmpty() && mayStart(backlog.element())) {
            ByteBuf frame = backlog.remove();
            backlogBytes -= frame.readableBytes();
            if (channel.isActive() || isProduce(frame)) {
                dispatch(frame);
            } else {
                frame.release();
            }
        }
        if (!backlog.isEmpty() && !unanswered.isEmpty()) {
            unanswered.getLast().onFollowed();
        }
        boolean hasRoom = backlog.size() < MAX_BACKLOG_FRAMES && backlogBytes < MAX_BACKLOG_BYTES;
        if (hasRoom != channel.config().isAutoRead()) {
            channel.config().setAutoRead(hasRoom);
        }
    }

    private boolean mayStart(ByteBuf frame) {
        if (!channel.isWritable() && channel.isActive()) {
            return false;
        }
        return unanswered.isEmpty()
                || (unanswered.getLast().admitsNextProduce && isProduce(frame) && unanswered.size() < MAX_UNANSWERED);
    }

    private static boolean isProduce(ByteBuf frame) {
        return frame.readableBytes() >= Short.BYTES && frame.getShort(frame.readerIndex()) == ApiKey.PRODUCE.id();
    }

    private void dispatch(ByteBuf frame) {
        WireReader in = new WireReader(frame);
        RequestHeader header;
        try {
            header = RequestHeader.read(in);
        } catch (MalformedMessageException e) {
            frame.release();
            abort(e);
            return;
        }
        Exchange exchange = new Exchange(this, header, frame);
        unanswered.add(exchange);
        try {
            exchange.response = sink.serve(header, in, exchange);
        } catch (RuntimeException | Error e) {
            // The event loop would only log an Error, such as a lack of direct memory, and leave the client waiting.
            exchange.response = CompletableFuture.failedFuture(e);
        }
        exchange.response.whenComplete((response, failure) -> scheduleProgress());
    }

    private void abort(Throwable cause) {
        if (aborted) {
            return;
        }
        aborted = true;
        if (cause instanceof IOException) {
            LOG.debug("Closing the connection from {}: {}", peer, cause.getMessage());
        } else if (cause instanceof MalformedMessageException || cause instanceof RefusedException) {
            LOG.info("Closing the connection from {}: {}", peer, cause.getMessage());
        } else {
            LOG.error("Closing the connection from {} after an unexpected error", peer, cause);
        }
        backlog.forEach(ByteBuf::release);
        backlog.clear();
        backlogBytes = 0;
        channel.close();
    }
}
