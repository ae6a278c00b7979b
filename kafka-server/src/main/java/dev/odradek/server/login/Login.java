package dev.odradek.server.login;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.odradek.network.FrameDecoder;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import dev.odradek.protocol.message.SaslHandshakeResponse;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.login.LoginState.Stage;
import dev.odradek.server.login.LoginState.Verdict;
import dev.odradek.server.login.SaslListener.Offer;
import dev.odradek.server.login.ServerMechanism.Step;
import dev.odradek.server.network.Gate;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.net.SocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The SASL login of one connection, and its renewals. It belongs to the event loop. No other request of the connection
 * runs beside a step of it, since every request but a produce runs alone.
 */
public final class Login implements Gate {
    private static final AttributeKey<Login> OF_CONNECTION = AttributeKey.valueOf(Login.class, "login");

    private final SaslListener listener;
    private final Channel channel;
    private final SocketAddress peer;
    private final FrameDecoder decoder;
    private final LoginState state = new LoginState();
    private @Nullable Offer chosen;
    private @Nullable Identity identity;
    private @Nullable Future<?> deadline;

    /** Used by the mechanism's threads, one step at a time. */
    private ServerMechanism.@Nullable Attempt attempt;

    private Login(SaslListener listener, Channel channel, FrameDecoder decoder) {
        this.listener = listener;
        this.channel = channel;
        this.peer = channel.remoteAddress();
        this.decoder = decoder;
    }

    static Login begin(SaslListener listener, Channel channel, FrameDecoder decoder) {
        Login login = new Login(listener, channel, decoder);
        channel.attr(OF_CONNECTION).set(login);
        // A bare token may be empty.
        decoder.limit(0, Math.min(listener.loginFrameBytes(), listener.requestBytes()));
        login.setDeadline();
        channel.closeFuture().addListener(closed -> login.clearDeadline());
        return login;
    }

    /** Empty on a listener without SASL. */
    public static Optional<Login> of(Channel connection) {
        return Optional.ofNullable(connection.attr(OF_CONNECTION).get());
    }

    @Override
    public boolean awaitsLogin() {
        return identity == null;
    }

    @Override
    public void onArrival(long nowNs) {
        state.onArrival(nowNs);
    }

    @Override
    public boolean admits(ApiKey api, long nowNs) {
        if (isShut()) {
            return false;
        }
        Verdict verdict = state.judge(api, nowNs);
        switch (verdict) {
            case ADMITTED -> {}
            case NOT_LOGGED_IN ->
                report("it sent " + api.title() + " without logging in. Its security.protocol may lack SASL");
            case TOO_MANY_REQUESTS -> report("it sent too many requests without logging in");
            case EXPIRED ->
                listener.log()
                        .onExpired(peer, requireNonNull(identity).principal().toString());
        }
        return verdict == Verdict.ADMITTED;
    }

    @Override
    public boolean expectsBareToken() {
        return state.stage() == Stage.BARE_TOKENS;
    }

    @Override
    public boolean isShut() {
        return state.stage() == Stage.FAILED;
    }

    public CompletableFuture<SaslHandshakeResponse> onHandshake(String mechanism, boolean bareTokens) {
        var response = new SaslHandshakeResponse()
                .mechanisms(List.copyOf(listener.offers().keySet()));
        if (!state.takesHandshake(bareTokens)) {
            return completedFuture(response.errorCode(ErrorCode.ILLEGAL_SASL_STATE));
        }
        Offer asked = listener.offers().get(mechanism);
        if (asked == null) {
            return fail(
                    "only " + response.mechanisms() + " are enabled, and it asked for " + mechanism,
                    response.errorCode(ErrorCode.UNSUPPORTED_SASL_MECHANISM));
        }
        if (chosen != null && !chosen.equals(asked)) {
            return fail(
                    "a session of " + chosen.name() + " cannot be renewed by " + mechanism,
                    response.errorCode(ErrorCode.UNSUPPORTED_SASL_MECHANISM).mechanisms(List.of(chosen.name())));
        }
        if (identity != null) {
            setDeadline();
        }
        chosen = asked;
        state.onHandshake(bareTokens);
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<SaslAuthenticateResponse> onBareToken(byte[] token) {
        return step(token);
    }

    public CompletableFuture<SaslAuthenticateResponse> onToken(byte[] token) {
        return state.stage() == Stage.TOKENS
                ? step(token)
                : completedFuture(refusal(ErrorCode.ILLEGAL_SASL_STATE, "This connection has logged in already."));
    }

    private CompletableFuture<SaslAuthenticateResponse> step(byte[] token) {
        Offer offer = requireNonNull(chosen);
        return CompletableFuture.supplyAsync(() -> evaluate(offer, token), offer.threads())
                .thenComposeAsync(step -> onStep(offer, step), channel.eventLoop())
                .exceptionallyComposeAsync(failure -> onFailedStep(offer, failure.getCause()), channel.eventLoop());
    }

    private Step evaluate(Offer offer, byte[] token) {
        if (!channel.isActive()) {
            // Otherwise tokens could pile up for a slow mechanism faster than it works them off.
            throw new LoginRefusedException("the connection closed");
        }
        if (attempt == null) {
            attempt = offer.mechanism().begin();
        }
        return attempt.evaluate(token);
    }

    private CompletableFuture<SaslAuthenticateResponse> onStep(Offer offer, Step step) {
        Identity proven = step.identity();
        if (isShut() || (proven != null && identity != null && !proven.equals(identity))) {
            throw new LoginRefusedException("Authentication failed: a session cannot be renewed as someone else");
        }
        var response = new SaslAuthenticateResponse().errorMessage(null);
        byte[] reply = step.reply();
        if (reply != null) {
            response.authBytes(reply);
            if (expectsBareToken()) {
                channel.writeAndFlush(
                        Unpooled.buffer().writeInt(reply.length).writeBytes(reply), channel.voidPromise());
            }
        }
        if (proven != null) {
            long lifetimeMs =
                    LoginState.lifetimeMs(offer.maxReauthMs(), step.expiresAtMs(), System.currentTimeMillis());
            response.sessionLifetimeMs(lifetimeMs);
            letIn(proven, lifetimeMs);
        }
        return completedFuture(response);
    }

    private void letIn(Identity proven, long lifetimeMs) {
        listener.log().onLoggedIn(identity != null);
        identity = proven;
        attempt = null;
        proven.assignTo(channel);
        state.onLoggedIn(lifetimeMs, System.nanoTime());
        decoder.limit(1, listener.requestBytes());
        clearDeadline();
    }

    private CompletableFuture<SaslAuthenticateResponse> onFailedStep(Offer offer, @Nullable Throwable cause) {
        // The message of any other exception might quote the token.
        LoginRefusedException why = cause instanceof LoginRefusedException refused
                ? refused
                : new LoginRefusedException(
                        "Authentication failed",
                        "unexpected " + requireNonNull(cause).getClass().getName());
        return fail(
                offer.name() + ": " + why.detail(), refusal(ErrorCode.SASL_AUTHENTICATION_FAILED, why.getMessage()));
    }

    private static SaslAuthenticateResponse refusal(ErrorCode error, @Nullable String message) {
        return new SaslAuthenticateResponse().errorCode(error).errorMessage(message);
    }

    /** The delay slows down guessing, and covers what little the times of two failures differ by. */
    private <R> CompletableFuture<R> fail(String reason, R response) {
        if (!isShut()) {
            state.onFailed();
            report(reason);
        }
        CompletableFuture<R> answer = new CompletableFuture<>();
        channel.eventLoop().schedule(() -> answer.complete(response), listener.failureDelayMs(), TimeUnit.MILLISECONDS);
        return answer;
    }

    private void report(String reason) {
        clearDeadline();
        listener.log().onFailed(identity != null, peer, reason);
    }

    private void setDeadline() {
        if (channel.isOpen()) {
            deadline = channel.eventLoop().schedule(this::onDeadline, listener.loginTimeoutMs(), TimeUnit.MILLISECONDS);
        }
    }

    private void onDeadline() {
        state.onFailed();
        report("it did not log in within " + listener.loginTimeoutMs() + " ms");
        channel.close();
    }

    private void clearDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }
}
