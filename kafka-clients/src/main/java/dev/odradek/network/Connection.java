package dev.odradek.network;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.errors.AuthenticationException;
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
import dev.odradek.security.ClientLogin;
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
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One socket to one broker, with any number of requests in flight. It belongs to its event loop: call it there, and
 * its futures complete there, in the order of the requests. The records in a response are valid only during the
 * stages that were attached before it arrived.
 *
 * <p>A timeout or any other fault closes the socket and fails all that is in flight with an {@link IOException}. Its
 * cause is an {@link AuthenticationException} if trying again would not help.
 */
public final class Connection {
    /** The share of a SASL session after which the next request renews it. */
    private static final double RENEWAL_POINT = 0.8;

    private final Channel channel;
    private final HostPort address;
    private final ConnectionOptions options;
    private final Map<ApiKey, Integer> versions = new EnumMap<>(ApiKey.class);
    private final Deque<InFlight<?>> inFlight = new ArrayDeque<>();
    private final Alarm alarm;
    private int nextCorrelationId;

    /** All the time for which the broker has said that it will not read, which does not count toward a timeout. */
    private long throttledMs;

    private long throttledUntilMs = Alarm.nowMs();
    private @Nullable IOException failure;

    private long renewAtMs = Alarm.NEVER;

    /** During a renewal, the bytes of {@link #heldCalls}. */
    private @Nullable HeldWrites heldWrites;

    private final Deque<InFlight<?>> heldCalls = new ArrayDeque<>();

    /** Whether the broker has answered more than ApiVersions, and so wants no login that we lack. */
    private boolean served;

    private boolean probing;

    /** {@code deadlineMs} is on a clock that is behind by {@link #throttledMs}. */
    private record InFlight<R extends Message>(
            RequestHeader header, Request<R> request, long deadlineMs, CompletableFuture<R> response) {}

    private Connection(Channel channel, HostPort address, ConnectionOptions options) {
        this.channel = channel;
        this.address = address;
        this.options = options;
        this.alarm = new Alarm(channel.eventLoop(), this::onAlarm);
    }

    /** Connects, agrees on versions and logs in. Call it on {@code loop}. */
    public static CompletableFuture<Connection> open(EventLoop loop, HostPort address, ConnectionOptions options) {
        return new Dialer(loop, address, options).dial().thenCompose(channel -> {
            Connection connection = new Connection(channel, address, options);
            channel.pipeline().addLast(connection.new Responses());
            // Every broker that has this API has version 0, and later ones add nothing that we use.
            return connection
                    .send(new ApiVersionsRequest(), 0, options.setupTimeoutMs())
                    .thenApply(connection::adoptVersions)
                    .thenCompose(Connection::logIn);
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

    /** Renews the session if there is one. What is in flight is answered first. */
    private CompletableFuture<Connection> logIn() {
        ClientLogin login = options.security().sasl();
        if (login == null) {
            return CompletableFuture.completedFuture(this);
        }
        long beganMs = Alarm.nowMs();
        long queuedUntilMs = inFlight.stream()
                .mapToLong(call -> call.deadlineMs + throttledMs)
                .reduce(beganMs, Math::max);
        return new SaslDialogue(this, channel.eventLoop(), address, login, options.setupTimeoutMs())
                .run(queuedUntilMs - beganMs)
                .handle((lifetimeMs, thrown) -> {
                    if (thrown != null) {
                        IOException cause = refusal(
                                thrown instanceof CompletionException ? requireNonNull(thrown.getCause()) : thrown);
                        fail(cause);
                        throw new CompletionException(cause);
                    }
                    renewAtMs = lifetimeMs > 0 ? beganMs + (long) ((double) lifetimeMs * RENEWAL_POINT) : Alarm.NEVER;
                    releaseHeld();
                    return this;
                });
    }

    static IOException refusal(Throwable cause) {
        return cause instanceof IOException fault ? fault : new IOException(cause.getMessage(), cause);
    }

    private void renewIfDue() {
        if (renewAtMs != Alarm.NEVER && Alarm.nowMs() >= renewAtMs) {
            renewAtMs = Alarm.NEVER;
            heldWrites = new HeldWrites();
            channel.pipeline().addLast(heldWrites);
            logIn();
        }
    }

    private void releaseHeld() {
        HeldWrites held = heldWrites;
        heldWrites = null;
        inFlight.addAll(heldCalls);
        heldCalls.clear();
        if (held != null && channel.pipeline().context(held) != null) {
            channel.pipeline().remove(held);
        }
    }

    private static boolean isOfLogin(ApiKey api) {
        return api == ApiKey.SASL_HANDSHAKE || api == ApiKey.SASL_AUTHENTICATE;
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
            (heldWrites == null || isOfLogin(request.apiKey()) ? inFlight : heldCalls).add(call);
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
        if (failure == null) {
            renewIfDue();
        }
        if (failure != null) {
            throw failure;
        }
        RequestHeader header = new RequestHeader(request.apiKey(), version, nextCorrelationId++, options.clientId());
        if (heldWrites != null) {
            heldWrites.passing = isOfLogin(request.apiKey());
        }
        WireWriter.writeRequest(channel, header, request);
        return header;
    }

    public boolean isOpen() {
        return failure == null;
    }

    /** The action runs on the event loop once the socket is closed, by either side. */
    public void onClose(Runnable action) {
        channel.closeFuture().addListener(closed -> action.run());
    }

    public void close() {
        fail(new IOException("the connection to " + address + " was closed"));
    }

    private void onAlarm() {
        long nowMs = Alarm.nowMs();
        for (InFlight<?> call :
                Stream.concat(inFlight.stream(), heldCalls.stream()).toList()) {
            if (call.deadlineMs + throttledMs <= nowMs) {
                fail(new SocketTimeoutException(
                        address + " did not answer " + call.header.api().title() + " in time"));
                return;
            }
            alarm.ringBy(call.deadlineMs + throttledMs);
        }
    }

    private void onLost(IOException cause) {
        InFlight<?> first = inFlight.peek();
        boolean mayWantLogin = !served
                && options.security().sasl() == null
                && versions.containsKey(ApiKey.SASL_HANDSHAKE)
                && first != null
                && !isOfLogin(first.header.api());
        if (!mayWantLogin) {
            fail(cause);
        } else if (!probing) {
            probing = true;
            SaslProbe.explain(cause, channel.eventLoop(), address, options).thenAccept(this::fail);
        }
    }

    private void fail(IOException cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        alarm.clear();
        channel.close();
        releaseHeld();
        for (InFlight<?> call = inFlight.poll(); call != null; call = inFlight.poll()) {
            call.response.completeExceptionally(cause);
        }
    }

    private <R extends Message> void answer(InFlight<R> call, ByteBuf frame) {
        WireReader in = new WireReader(frame);
        call.header.readResponseHeader(in);
        R response = call.request.readResponse(in, call.header.version());
        inFlight.remove();
        served |= call.header.api() != ApiKey.API_VERSIONS;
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
            onLost(new IOException(address + " closed the connection"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            IOException fault =
                    new IOException("the connection to " + address + " failed: " + cause.getMessage(), cause);
            if (cause instanceof IOException) {
                onLost(fault);
            } else {
                fail(fault);
            }
        }
    }
}
