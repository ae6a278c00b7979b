package dev.odradek.server.network;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireReader;
import java.util.concurrent.CompletableFuture;

/** Where a connection's requests go. */
public interface RequestSink {
    /** Called on the event loop. An exception, thrown or in the future, closes the connection. */
    CompletableFuture<? extends Message> serve(RequestHeader header, WireReader body, RequestContext context);
}
