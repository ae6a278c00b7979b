package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Serves one API at all of its versions. A broker advertises exactly the APIs that have a handler. */
public interface ApiHandler<Q extends Request<R>, R extends Message> {
    ApiKey api();

    /** Whether only a broker may send this request. No quota applies to it. */
    default boolean isFromBroker(Q request, int version) {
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
