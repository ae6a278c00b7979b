package dev.odradek.server.network;

import dev.odradek.network.FrameDecoder;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.message.ApiKey;
import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;

/** Decides which of a connection's requests may start. It belongs to the event loop. Without SASL all may. */
public interface Gate {
    Gate OPEN = new Gate() {};

    /** Gives each new connection its gate, which may set the decoder's limits. */
    interface Source {
        Source NONE = (listener, channel, decoder) -> OPEN;

        Gate gateFor(String listener, Channel channel, FrameDecoder decoder);
    }

    /** Whether nobody has logged in on this connection yet. Such a stranger spends nothing that belongs to users. */
    default boolean awaitsLogin() {
        return false;
    }

    /** A frame has come in. It may wait long behind earlier ones. */
    default void onArrival(long nowNs) {}

    /** Asked once for each request, in order, before its body is decoded. A refusal closes the connection. */
    default boolean admits(ApiKey api, long nowNs) {
        return true;
    }

    /** Whether the next frame is a SASL token without a request around it, as after version 0 of the handshake. */
    default boolean expectsBareToken() {
        return false;
    }

    /** The gate itself sends the reply, so the result is only for the metrics. */
    default CompletableFuture<? extends Message> onBareToken(byte[] token) {
        throw new IllegalStateException("no token was expected");
    }

    /** Whether the connection is to close once its last response has left. */
    default boolean isShut() {
        return false;
    }
}
