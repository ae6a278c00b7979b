package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;

/**
 * One side's keys, trust and engine, as the settings and files were at one moment. Making one reads files, and throws
 * what is wrong as a ConfigException. Immutable; its native memory goes when it is collected.
 */
public final class TlsContext {
    private final SslContext context;
    private final List<X509Certificate> certificates;

    private TlsContext(
            Settings settings, SslContextBuilder builder, List<X509Certificate> certificates, boolean client) {
        this.certificates = certificates;
        try {
            context = new EngineChoice(settings, client)
                    .applyTo(builder, certificates)
                    .trustManager(Trust.load(settings))
                    .build();
        } catch (SSLException e) {
            throw new ConfigException("The ssl.* settings cannot be used: " + TlsFailures.reasonOf(e));
        }
    }

    public static TlsContext forClient(Settings settings) {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .endpointIdentificationAlgorithm(Store.given(settings, TlsKeys.ENDPOINT_IDENTIFICATION_ALGORITHM)
                        .orElse(null));
        if (!hasKeys(settings)) {
            return new TlsContext(settings, builder, List.of(), true);
        }
        OwnKeys keys = OwnKeys.load(settings);
        return new TlsContext(settings, builder.keyManager(keys.managers()), keys.certificates(), true);
    }

    public static TlsContext forServer(Settings settings, ClientAuth clientAuth) {
        if (!hasKeys(settings)) {
            throw new ConfigException("TLS needs a key and its certificate. Set " + TlsKeys.KEYSTORE_LOCATION);
        }
        OwnKeys keys = OwnKeys.load(settings);
        return new TlsContext(
                settings,
                SslContextBuilder.forServer(keys.managers()).clientAuth(clientAuth),
                keys.certificates(),
                false);
    }

    private static boolean hasKeys(Settings settings) {
        Store keys = Store.ofKeys(settings);
        return keys.isGiven() || keys.has(TlsKeys.KEYSTORE_CERTIFICATE_CHAIN);
    }

    /** One for each own key. */
    public List<X509Certificate> certificates() {
        return certificates;
    }

    public boolean isNative() {
        return !(context instanceof JdkSslContext);
    }

    public SslHandler clientSide(ByteBufAllocator buffers, String host, int port, long handshakeTimeoutMs) {
        return withTimeout(context.newHandler(buffers, host, port), handshakeTimeoutMs);
    }

    public SslHandler serverSide(ByteBufAllocator buffers, long handshakeTimeoutMs) {
        return withTimeout(context.newHandler(buffers), handshakeTimeoutMs);
    }

    private static SslHandler withTimeout(SslHandler handler, long handshakeTimeoutMs) {
        handler.setHandshakeTimeoutMillis(handshakeTimeoutMs);
        return handler;
    }
}
