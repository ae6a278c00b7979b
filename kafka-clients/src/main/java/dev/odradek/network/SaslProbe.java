package dev.odradek.network;

import dev.odradek.common.errors.IllegalSaslStateException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out why a broker closed on a connection's first request. One that wants a login does just that, without a
 * word, but it names its mechanisms to whoever asks for one that it lacks.
 */
final class SaslProbe {
    private static final int TIMEOUT_MS = 2000;

    private SaslProbe() {}

    /** Completes on the loop, with {@code closed} unless the port wants SASL. */
    static CompletableFuture<IOException> explain(
            IOException closed, EventLoop loop, HostPort address, ConnectionOptions options) {
        var brief = new ConnectionOptions(options.clientId(), TIMEOUT_MS, -1, -1, options.security());
        return Connection.open(loop, address, brief)
                .thenCompose(probe -> probe.send(new SaslHandshakeRequest().mechanism("NONE"), TIMEOUT_MS)
                        .whenComplete((response, failure) -> probe.close()))
                .handle((response, failure) -> {
                    if (failure != null || response.errorCode() != ErrorCode.UNSUPPORTED_SASL_MECHANISM) {
                        return closed;
                    }
                    return Connection.refusal(new IllegalSaslStateException("The port " + address
                            + " wants a login. Set security.protocol=SASL_"
                            + options.security().protocol()
                            + ", sasl.mechanism to one of " + response.mechanisms() + ", and sasl.jaas.config."));
                });
    }
}
