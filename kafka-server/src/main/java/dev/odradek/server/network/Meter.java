package dev.odradek.server.network;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;

/** Charges one client's requests to its quotas. Each method returns how long the client must pause, in ns. */
public interface Meter {
    /** Before the request is handled. It may lower how much a request asks for. */
    long onRequest(Request<?> request, int sizeBytes, long nowNs);

    /** {@code busyNs} is the time that the event loop has worked for this connection since the last call. */
    long onResponse(Message response, long busyNs, long nowNs);
}
