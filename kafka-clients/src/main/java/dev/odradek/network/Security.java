package dev.odradek.network;

import dev.odradek.common.security.auth.SecurityProtocol;
import dev.odradek.security.ClientLogin;
import dev.odradek.security.tls.TlsContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the connections that one client or broker opens are protected. Its owner closes it.
 *
 * @param tls null without TLS. It is asked for each new connection, off the event loop
 * @param sasl null without SASL
 */
public record Security(
        SecurityProtocol protocol,
        @Nullable Supplier<TlsContext> tls,
        @Nullable ClientLogin sasl) implements AutoCloseable {
    public static final Security NONE = new Security(SecurityProtocol.PLAINTEXT, null, null);

    @Override
    public void close() {
        if (sasl != null) {
            sasl.close();
        }
    }
}
