package dev.odradek.server.network;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.network.ClientHandshake;
import dev.odradek.network.HostPort;
import dev.odradek.network.Transport;
import dev.odradek.security.tls.TlsContext;
import dev.odradek.server.config.ListenerKeys;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.security.auth.x500.X500Principal;

/** What a listener's certificates must pass before they are used. What is wrong is thrown as a ConfigException. */
final class CertificateChecks {
    private CertificateChecks() {}

    /** Shakes hands in memory, as the controller will with its own broker. */
    static void requireAcceptedByItself(TlsContext outgoing, TlsContext incoming, HostPort advertised) {
        EmbeddedChannel client = new EmbeddedChannel();
        EmbeddedChannel server = new EmbeddedChannel();
        List<Throwable> failures = new ArrayList<>();
        server.pipeline().addLast(incoming.serverSide(Transport.BUFFERS, 0));
        server.pipeline().addLast(collecting(new ArrayList<>()));
        ClientHandshake.start(client.pipeline(), outgoing, advertised, 0);
        client.pipeline().addLast(collecting(failures));
        client.flush();
        while (deliver(client, server) + deliver(server, client) > 0) {
            client.runPendingTasks();
        }
        String failure = failures.isEmpty() ? null : failures.get(0).getMessage();
        client.finishAndReleaseAll();
        server.finishAndReleaseAll();
        if (failure != null) {
            throw new ConfigException("Brokers could not connect to this one. " + failure);
        }
    }

    private static ChannelInboundHandlerAdapter collecting(List<Throwable> failures) {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                failures.add(cause);
            }
        };
    }

    private static int deliver(EmbeddedChannel from, EmbeddedChannel to) {
        int delivered = 0;
        for (; to.isOpen() && !from.outboundMessages().isEmpty(); delivered++) {
            to.writeInbound(new Object[] {from.readOutbound()});
        }
        return delivered;
    }

    /** ACLs name the subject, and clients dial the hosts, so a replacement that changes them is likely the wrong file. */
    static void requireSameNames(TlsContext old, TlsContext replacement, Settings settings) {
        if (!settings.get(ListenerKeys.SSL_ALLOW_DN_CHANGES) && !subjects(old).equals(subjects(replacement))) {
            throw new ConfigException("The new certificate is for " + subjects(replacement) + ", not for "
                    + subjects(old) + ". Issue it with the same subject, or restart the broker");
        }
        Set<List<?>> lost = hosts(old);
        lost.removeAll(hosts(replacement));
        if (!settings.get(ListenerKeys.SSL_ALLOW_SAN_CHANGES) && !lost.isEmpty()) {
            throw new ConfigException("The new certificate lacks the names "
                    + lost.stream().map(name -> name.get(1)).toList() + ". Issue it with them, or restart the broker");
        }
    }

    private static Set<X500Principal> subjects(TlsContext context) {
        return context.certificates().stream()
                .map(X509Certificate::getSubjectX500Principal)
                .collect(Collectors.toSet());
    }

    /** Each is a kind and a name. */
    private static Set<List<?>> hosts(TlsContext context) {
        Set<List<?>> hosts = new HashSet<>();
        for (X509Certificate certificate : context.certificates()) {
            try {
                hosts.addAll(Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of()));
            } catch (CertificateParsingException e) {
                throw new ConfigException(
                        "The names in the certificate are damaged (" + e.getMessage() + "). Issue another");
            }
        }
        hosts.removeIf(name -> !(name.get(1) instanceof String));
        return hosts;
    }
}
