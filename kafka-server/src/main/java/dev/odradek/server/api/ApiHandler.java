package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Serves one API at all of its versions. A broker advertises exactly the APIs that have a handler. */
public interface ApiHandler<Q extends Request<R>, R extends Message> {
    ApiKey api();

    /** Without it the request is answered through {@link #refuse}, and never handled. */
    Permission permission(Q request, int version);

    /** Whether the request says that it is a broker's. It is believed of a caller who has ClusterAction. */
    default boolean claimsBroker(Q request, RequestContext context) {
        return false;
    }

    /**
     * Runs on an event loop and must not block; any thread may complete the future. The request stays valid until
     * then. A RefusedException, thrown or in the future, is answered through {@link #refuse}.
     */
    CompletableFuture<R> handle(Q request, RequestContext context);

    /** The response that gives {@code error} for the whole request. */
    R refuse(Q request, ErrorCode error, int version);
}
