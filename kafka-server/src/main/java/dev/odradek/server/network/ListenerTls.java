package dev.odradek.server.network;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import dev.odradek.network.Transport;
import dev.odradek.security.tls.Renewable;
import dev.odradek.security.tls.TlsContext;
import dev.odradek.server.auth.SubjectRules;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.Listener;
import dev.odradek.server.config.ListenerKeys;
import dev.odradek.server.config.ListenerValues;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listener's TLS, and this broker's toward the listeners of that name on other brokers. Thread-safe. */
public final class ListenerTls {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerTls.class);

    /** A client that has stopped reading must not hold up a stop. */
    private static final long CLOSE_TIMEOUT_MS = 200;

    /** {@code outgoing} is null unless brokers use the listener. */
    private record Contexts(TlsContext incoming, @Nullable TlsContext outgoing) {}

    private final BrokerConfig config;
    private final Listener listener;
    private final Settings atStart;
    private final ClientAuth clientAuth;
    private final @Nullable SubjectRules rules;
    private final Renewable<Contexts> contexts;

    /** Throws a ConfigException. */
    public ListenerTls(BrokerConfig config, Listener listener) {
        this.config = config;
        this.listener = listener;
        atStart = config.listenerSettings(listener.name());
        clientAuth = clientAuth();
        rules = listener.protocol().usesSasl()
                ? null
                : new SubjectRules(atStart.get(ListenerKeys.SSL_PRINCIPAL_MAPPING_RULES));
        contexts = new Renewable<>(
                "the listener " + listener.name(),
                () -> config.listenerSettings(listener.name()).within(TlsKeys.TABLE),
                this::load);
    }

    void logSetup() {
        String key = ListenerKeys.SSL_CLIENT_AUTH.name();
        if (clientAuth == ClientAuth.NONE
                && !atStart.get(ListenerKeys.SSL_CLIENT_AUTH).equals("none")) {
            LOG.warn(
                    "{} has no effect on the SASL_SSL listener {}, as in Kafka. Set {}{}",
                    key,
                    listener.name(),
                    ListenerKeys.prefixOf(listener.name()),
                    key);
        }
        LOG.info(
                "The listener {} uses {} TLS",
                listener.name(),
                contexts.current().incoming.isNative() ? "native" : "the JDK's");
    }

    /** Kafka's rule, which keeps a broker-wide setting for SSL listeners from locking out clients that log in. */
    private ClientAuth clientAuth() {
        String key = ListenerKeys.SSL_CLIENT_AUTH.name();
        String asked = atStart.get(ListenerKeys.SSL_CLIENT_AUTH);
        if (asked.equals("none")) {
            return ClientAuth.NONE;
        }
        if (listener.protocol().usesSasl()
                && !config.listenerValues(listener.name()).own().containsKey(key)) {
            return ClientAuth.NONE;
        }
        return asked.equals("required") ? ClientAuth.REQUIRE : ClientAuth.OPTIONAL;
    }

    private Contexts load(Settings settings, @Nullable Contexts inUse) {
        try {
            TlsContext incoming = TlsContext.forServer(settings, clientAuth);
            if (inUse != null) {
                CertificateChecks.requireSameNames(inUse.incoming, incoming, atStart);
            }
            if (!List.of(config.interBrokerListener(), config.controlListener()).contains(listener.name())) {
                return new Contexts(incoming, null);
            }
            TlsContext outgoing = TlsContext.forClient(settings);
            config.advertisedListeners().stream()
                    .filter(advertised -> advertised.name().equals(listener.name()))
                    .forEach(advertised ->
                            CertificateChecks.requireAcceptedByItself(outgoing, incoming, advertised.address()));
            return new Contexts(incoming, outgoing);
        } catch (ConfigException e) {
            throw ListenerValues.problemOf(listener.name(), e);
        }
    }

    /** Throws a ConfigException unless {@link #renew} would take these settings. Reads files. */
    public void check(Settings proposed) {
        load(proposed, contexts.current());
    }

    /** Takes up changed settings and files, for the connections that follow. Reads files. */
    public void renew() {
        contexts.renewed();
    }

    public TlsContext outgoing() {
        return Objects.requireNonNull(contexts.current().outgoing);
    }

    void protect(ChannelPipeline pipeline, Refusals refusals, ResponseMemory.Account memory) {
        SslHandler tls = contexts.current()
                .incoming
                .serverSide(Transport.BUFFERS, atStart.get(ListenerKeys.SSL_HANDSHAKE_TIMEOUT_MS));

        tls.setCloseNotifyFlushTimeoutMillis(CLOSE_TIMEOUT_MS);
        pipeline.addLast(tls, new TlsPeer(tls.engine(), rules, refusals), new RegionReader(memory));
    }
}
