package dev.odradek.server.network;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.security.tls.TlsFailures;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.auth.SubjectRules;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.netty.util.ReferenceCountUtil;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Names the client of a TLS connection before its first request, or logs why there will be none. */
final class TlsPeer extends ChannelInboundHandlerAdapter {
    private final SSLEngine engine;
    private final @Nullable SubjectRules rules;
    private final Refusals refusals;
    private boolean admitted;

    /** Without {@code rules} a certificate names nobody, as on a listener where a login follows. */
    TlsPeer(SSLEngine engine, @Nullable SubjectRules rules, Refusals refusals) {
        this.engine = engine;
        this.rules = rules;
        this.refusals = refusals;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        admitted = admitted || rules == null || identify(context.channel(), rules);
        if (admitted) {
            context.fireChannelRead(message);
        } else {
            ReferenceCountUtil.release(message);
            context.close();
        }
    }

    private boolean identify(Channel connection, SubjectRules rules) {
        String subject;
        try {
            subject = engine.getSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException withoutCertificate) {
            // The handshake has already refused such a client where a certificate is required.
            return !engine.getNeedClientAuth();
        }
        Optional<String> user = rules.userOf(subject);
        user.ifPresentOrElse(
                name -> new Identity(KafkaPrincipal.user(name), Identity.Proof.CERTIFICATE).assignTo(connection),
                () -> refusals.log(
                        connection,
                        "none of ssl.principal.mapping.rules matches " + subject + ". Add one, or DEFAULT"));
        return user.isPresent();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent end && end.cause() instanceof SSLException failure) {
            refusals.log(
                    context.channel(),
                    failure instanceof SslHandshakeTimeoutException
                            ? "it did not finish its handshake within ssl.handshake.timeout.ms"
                            : "the TLS handshake failed (" + TlsFailures.reasonOf(failure)
                                    + "). Check that each side's trust store has the issuer of the other's certificate, and that the broker's names the host that was dialled");
        }
    }

    /** A broken record is the client's fault or the network's, and no cause for a stack trace. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.fireExceptionCaught(cause.getCause() instanceof SSLException broken ? broken : cause);
    }
}
