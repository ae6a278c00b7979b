package dev.odradek.network;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.Throttled;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.WireWriter;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One socket to one broker, with any number of requests in flight. It belongs to its event loop: call it there, and
 * its futures complete there, in the order of the requests. The records in a response are valid only during the
 * stages that were attached before it arrived.
 *
 * <p>A timeout or any other fault closes the socket and fails all that is in flight with an {@link IOException}.
 */
public final class Connection {
    private final Channel channel;
    private final HostPort address;
    private final String clientId;
    private final Map<ApiKey, Integer> versions = new EnumMap<>(ApiKey.class);
    private final Deque<InFlight<?>> inFlight = new ArrayDeque<>();
    private final Alarm alarm;
    private int nextCorrelationId;

    /** All the time for which the broker has said that it will not read, which does not count toward a timeout. */
    private long throttledMs;

    private long throttledUntilMs = Alarm.nowMs();
    private @Nullable IOException failure;

    /** {@code deadlineMs} is on a clock that is behind by {@link #throttledMs}. */
    private record InFlight<R extends Message>(
            RequestHeader header, Request<R> request, long deadlineMs, CompletableFuture<R> response) {}

    private Connection(Channel channel, HostPort address, String clientId) {
        this.channel = channel;
        this.address = address;
        this.clientId = clientId;
        this.alarm = new Alarm(channel.eventLoop(), this::onAlarm);
    }

    /** Connects and agrees on versions. Call it on {@code loop}. */
    public static CompletableFuture<Connection> open(EventLoop loop, HostPort address, ConnectionOptions options) {
        return new Dialer(loop, address, options).dial().thenCompose(channel -> {
            Connection connection = new Connection(channel, address, options.clientId());
            channel.pipeline().addLast(connection.new Responses());
            // Every broker that has this API has version 0, and later ones add nothing that we use.
            return connection
                    .send(new ApiVersionsRequest(), 0, options.setupTimeoutMs())
                    .thenApply(connection::adoptVersions);
        });
    }

    private Connection adoptVersions(ApiVersionsResponse response) {
        for (ApiVersionsResponse.ApiVersion offered : response.apiKeys()) {
            ApiKey api = ApiKey.forId(offered.apiKey());
            if (api != null && offered.minVersion() <= api.maxVersion()) {
                versions.put(api, Math.min(api.maxVersion(), offered.maxVersion()));
            }
        }
        return this;
    }

    /** The highest version that both sides have; refuses with UNSUPPORTED_VERSION if there is none. */
    public int version(ApiKey api) {
        Integer version = versions.get(api);
        if (version == null) {
            throw new RefusedException(
                    ErrorCode.UNSUPPORTED_VERSION, "the broker at " + address + " does not serve " + api.title());
        }
        return version;
    }

    /** Sends at the highest common version. */
    public <R extends Message> CompletableFuture<R> send(Request<R> request, long timeoutMs) {
        try {
            return send(request, version(request.apiKey()), timeoutMs);
        } catch (RefusedException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    public <R extends Message> CompletableFuture<R> send(Request<R> request, int version, long timeoutMs) {
        try {
            long deadlineMs = Math.max(Alarm.nowMs(), throttledUntilMs) + Math.min(timeoutMs, Alarm.NEVER / 2);
            InFlight<R> call = new InFlight<>(
                    write(request, version), request, deadlineMs - throttledMs, new CompletableFuture<>());
            inFlight.add(call);
            alarm.ringBy(deadlineMs);
            channel.flush();
            return call.response;
        } catch (IOException | IllegalArgumentException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** For a produce with acks=0, which has no response. Completes once the bytes have reached the socket. */
    public CompletableFuture<@Nullable Void> sendUnanswered(Request<?> request) {
        CompletableFuture<@Nullable Void> written = new CompletableFuture<>();
        try {
            write(request, version(request.apiKey()));
        } catch (IOException | IllegalArgumentException | RefusedException e) {
            return CompletableFuture.failedFuture(e);
        }
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(result -> {
            if (result.isSuccess()) {
                written.complete(null);
            } else {
                written.completeExceptionally(new IOException(address + " closed the connection", result.cause()));
            }
        });
        return written;
    }

    private RequestHeader write(Request<?> request, int version) throws IOException {
        if (failure != null) {
            throw failure;
        }
        RequestHeader header = new RequestHeader(request.apiKey(), version, nextCorrelationId++, clientId);
        WireWriter.writeRequest(channel, header, request);
        return header;
    }

    public boolean isOpen() {
        return failure == null;
    }

    public void close() {
        fail(new IOException("the connection to " + address + " was closed"));
    }

    private void onAlarm() {
        long nowMs = Alarm.nowMs();
        for (InFlight<?> call : inFlight) {
            if (call.deadlineMs + throttledMs <= nowMs) {
                fail(new SocketTimeoutException(
                        address + " did not answer " + call.header.api().title() + " in time"));
                return;
            }
            alarm.ringBy(call.deadlineMs + throttledMs);
        }
    }

    private void fail(IOException cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        alarm.clear();
        channel.close();
        for (InFlight<?> call = inFlight.poll(); call != null; call = inFlight.poll()) {
            call.response.completeExceptionally(cause);
        }
    }

    private <R extends Message> void answer(InFlight<R> call, ByteBuf frame) {
        WireReader in = new WireReader(frame);
        call.header.readResponseHeader(in);
        R response = call.request.readResponse(in, call.header.version());
        inFlight.remove();
        if (response instanceof Throttled throttled && throttled.throttleTimeMs() > 0) {
            long nowMs = Alarm.nowMs();
            long pausedFromMs = Math.max(nowMs, throttledUntilMs);
            throttledUntilMs = Math.max(pausedFromMs, nowMs + throttled.throttleTimeMs());
            throttledMs += throttledUntilMs - pausedFromMs;
        }
        call.response.complete(response);
    }

    private final class Responses extends SimpleChannelInboundHandler<ByteBuf> {
        Responses() {
            super(ByteBuf.class);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            InFlight<?> call = inFlight.peek();
            if (call == null) {
                fail(new IOException(address + " sent an answer to no request"));
            } else {
                answer(call, frame);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail(new IOException(address + " closed the connection"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(new IOException("the connection to " + address + " failed: " + cause.getMessage(), cause));
        }
    }
}
