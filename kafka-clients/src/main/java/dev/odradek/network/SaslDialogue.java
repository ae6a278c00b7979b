package dev.odradek.network;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.odradek.common.errors.IllegalSaslStateException;
import dev.odradek.common.errors.SaslAuthenticationException;
import dev.odradek.common.errors.UnsupportedSaslMechanismException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.SaslAuthenticateRequest;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import dev.odradek.protocol.message.SaslHandshakeResponse;
import dev.odradek.security.ClientLogin;
import dev.odradek.security.sasl.ClientMechanism;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** One login over one connection. It fails with an AuthenticationException if trying again would not help. */
final class SaslDialogue {
    private final Connection connection;
    private final EventLoop loop;
    private final HostPort address;
    private final ClientLogin login;
    private final long timeoutMs;
    private ClientMechanism.@Nullable Attempt attempt;

    SaslDialogue(Connection connection, EventLoop loop, HostPort address, ClientLogin login, long timeoutMs) {
        this.connection = connection;
        this.loop = loop;
        this.address = address;
        this.login = login;
        this.timeoutMs = timeoutMs;
    }

    /**
     * Completes on the loop, with the session's lifetime in milliseconds or 0 if it has no end.
     *
     * @param queuedMs how long the requests ahead of the handshake may still take
     */
    CompletableFuture<Long> run(long queuedMs) {
        return connection
                .send(new SaslHandshakeRequest().mechanism(login.mechanism().toString()), queuedMs + timeoutMs)
                .thenCompose(response -> {
                    check(response);
                    return proceed(new SaslAuthenticateResponse());
                });
    }

    private void check(SaslHandshakeResponse response) {
        if (response.errorCode() == ErrorCode.UNSUPPORTED_SASL_MECHANISM) {
            throw new UnsupportedSaslMechanismException("The broker at " + address + " does not take "
                    + login.mechanism() + ". Set sasl.mechanism to one of " + response.mechanisms() + ".");
        }
        if (response.errorCode() != ErrorCode.NONE) {
            throw new IllegalSaslStateException("The port " + address + " does not take SASL. Set security.protocol to"
                    + " PLAINTEXT or SSL, or use the port of a SASL listener.");
        }
        // Refuses a broker that is too old to have it.
        connection.version(ApiKey.SASL_AUTHENTICATE);
    }

    private CompletableFuture<Long> proceed(SaslAuthenticateResponse response) {
        if (response.errorCode() != ErrorCode.NONE) {
            throw refused(
                    Objects.requireNonNullElse(
                            response.errorMessage(), response.errorCode().name()),
                    null);
        }
        return CompletableFuture.supplyAsync(() -> respond(response.authBytes()), Dialer.BLOCKING)
                // A failure too must come back to the loop.
                .whenCompleteAsync((token, failure) -> {}, loop)
                .thenCompose(token -> token == null
                        ? completedFuture(response.sessionLifetimeMs())
                        : connection
                                .send(new SaslAuthenticateRequest().authBytes(token), timeoutMs)
                                .thenCompose(this::proceed));
    }

    private byte @Nullable [] respond(byte[] challenge) {
        try {
            if (attempt == null) {
                attempt = login.begin(address.host());
            }
            return attempt.respond(challenge);
        } catch (SaslException e) {
            throw refused(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private SaslAuthenticationException refused(String reason, @Nullable Throwable cause) {
        return new SaslAuthenticationException(
                "Cannot log in to " + address + " by " + login.mechanism() + ": " + reason, cause);
    }
}
