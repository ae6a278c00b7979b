package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.network.Meter;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.network.RequestSink;
import dev.odradek.server.quota.Quotas;
import java.io.IOException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every request goes through: the version check, decoding, quotas, permission, its handler, and errors. */
public final class Dispatcher implements RequestSink {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** Answering for one listed partition takes hundreds of bytes of heap, whether or not it exists. */
    private static final int MAX_CLIENT_LIST_ENTRIES = 250_000;

    /** These grow with the cluster, by several entries for each partition. */
    private static final Set<ApiKey> CLUSTER_SIZED =
            EnumSet.of(ApiKey.LEADER_AND_ISR, ApiKey.UPDATE_METADATA, ApiKey.STOP_REPLICA, ApiKey.ALTER_PARTITION);

    private final Map<ApiKey, ApiHandler<?, ?>> handlers = new EnumMap<>(ApiKey.class);
    private final ApiVersionsHandler versions = new ApiVersionsHandler(handlers.keySet());
    private final Quotas quotas;

    public Dispatcher(Collection<? extends ApiHandler<?, ?>> served, Quotas quotas) {
        this.quotas = quotas;
        handlers.put(versions.api(), versions);
        served.forEach(handler -> handlers.put(handler.api(), handler));
    }

    @Override
    public CompletableFuture<? extends Message> serve(RequestHeader header, WireReader body, RequestContext context) {
        ApiKey api = header.api();
        ApiHandler<?, ?> handler = handlers.get(api);
        if (handler != null && header.version() <= api.maxVersion()) {
            if (!CLUSTER_SIZED.contains(api) || !context.access().allowsOnCluster(CLUSTER_ACTION)) {
                body.limitListEntries(MAX_CLIENT_LIST_ENTRIES);
            }
            return run(handler, api.readRequest(body, header.version()), context);
        }
        if (api == ApiKey.API_VERSIONS) {
            return CompletableFuture.completedFuture(versions.unsupportedVersion());
        }
        throw new MalformedMessageException(api.title() + " version " + header.version() + " is not served");
    }

    private <Q extends Request<R>, R extends Message> CompletableFuture<R> run(
            ApiHandler<Q, R> handler, Request<?> decoded, RequestContext context) {
        @SuppressWarnings("unchecked") // It was decoded by the key that the handler declares.
        Q request = (Q) decoded;
        if (handler.claimsBroker(request, context) && context.access().allowsOnCluster(CLUSTER_ACTION)) {
            context.markAsFromBroker();
        } else if (!context.awaitsLogin()) {
            Meter meter = quotas.meterFor(context);
            if (meter != null) {
                context.chargeTo(meter, request);
            }
        }
        CompletableFuture<R> response;
        try {
            handler.permission(request, context.version()).demandOf(context.access());
            response = handler.handle(request, context);
        } catch (RuntimeException e) {
            response = CompletableFuture.failedFuture(e);
        }
        return response.exceptionally(
                failure -> handler.refuse(request, errorFor(failure, handler.api()), context.version()));
    }

    private static ErrorCode errorFor(Throwable failure, ApiKey api) {
        RefusedException refusal = RefusedException.in(failure);
        if (refusal != null) {
            return refusal.error();
        }
        if (failure instanceof CompletionException wrapper && wrapper.getCause() instanceof CloseConnection) {
            throw wrapper;
        }
        LOG.error("{} failed unexpectedly", api.title(), failure);
        return ErrorCode.UNKNOWN_SERVER_ERROR;
    }

    /** Fails a handler's future where the protocol's answer is to close the connection. */
    static final class CloseConnection extends IOException {
        private static final long serialVersionUID = 1L;

        private CloseConnection(String reason) {
            super(reason);
        }

        static CompletionException because(String reason) {
            return new CompletionException(new CloseConnection(reason));
        }
    }
}
