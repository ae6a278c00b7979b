package dev.odradek.network;

import static dev.odradek.security.tls.TlsFailures.has;
import static dev.odradek.security.tls.TlsFailures.reasonOf;

import dev.odradek.common.errors.SslAuthenticationException;
import dev.odradek.security.tls.TlsContext;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.io.IOException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import javax.net.ssl.SSLException;

/**
 * Tells a client why its handshake failed, and what to do. It stays until the first answer, because in TLS 1.3 a
 * broker refuses the client's certificate only after the client has finished.
 */
public final class ClientHandshake extends ChannelInboundHandlerAdapter {
    private final HostPort broker;

    private ClientHandshake(HostPort broker) {
        this.broker = broker;
    }

    /** Adds a client's side of TLS, after which a failed handshake comes down the pipeline as an AuthenticationException. */
    public static void start(ChannelPipeline pipeline, TlsContext tls, HostPort broker, long timeoutMs) {
        pipeline.addLast(
                tls.clientSide(Transport.BUFFERS, broker.host(), broker.port(), timeoutMs),
                new ClientHandshake(broker));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        context.fireChannelRead(message);
        context.pipeline().remove(this);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent end && !end.isSuccess()) {
            context.fireExceptionCaught(explain(end.cause()));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.fireExceptionCaught(explain(cause));
    }

    /** A broker that is starting or full also closes without a word, so that is worth another try. */
    private Exception explain(Throwable failure) {
        if (has(failure, SslHandshakeTimeoutException.class)) {
            return new IOException("the TLS handshake was not answered in time", failure);
        }
        if (!has(failure, SSLException.class)) {
            return new IOException("it was closed during the TLS handshake. Check that this listener has TLS", failure);
        }
        return new SslAuthenticationException(
                "The TLS handshake with " + broker + " failed: " + advice(failure), failure);
    }

    private String advice(Throwable failure) {
        String reason = reasonOf(failure);
        if (has(failure, NotSslRecordException.class) || reason.contains("wrong version number")) {
            return "that port does not speak TLS. Use the broker's TLS port, or set security.protocol to PLAINTEXT or SASL_PLAINTEXT";
        }
        if (has(failure, CertificateExpiredException.class) || has(failure, CertificateNotYetValidException.class)) {
            return "its certificate is expired or not yet valid (" + reason
                    + "). Replace it, or check this machine's clock";
        }
        if (has(failure, CertPathBuilderException.class) || has(failure, CertPathValidatorException.class)) {
            return "its certificate is not trusted. Put the authority that issued it in ssl.truststore.location";
        }
        if (has(failure, CertificateException.class)) {
            return reason.matches("No (subject alternative|name matching).*")
                    ? "its certificate does not name the host " + broker.host()
                            + ". Connect by a name that it has, or issue one with this name"
                    : "its certificate cannot be used (" + reason + "). Issue another";
        }
        if (reason.contains("certificate") || reason.contains("unknown ca")) {
            return "it wants a client certificate that it trusts (" + reason + "). Give one in ssl.keystore.location";
        }
        return reason
                + ". Check that both sides share one of ssl.enabled.protocols and of ssl.cipher.suites, and whether the broker wants a client certificate";
    }
}
