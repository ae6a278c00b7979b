package dev.odradek.server.network;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.net.InetAddress;

/** What a handler knows of a request besides its body, and what it may ask of the connection. */
public interface RequestContext {
    int version();

    /** Empty if the client sent none. */
    String clientId();

    InetAddress clientAddress();

    /** The name of the listener that took the connection. */
    String listener();

    /** The connection's event loop. Call the methods below on it. */
    EventLoop loop();

    /** For state that lives as long as the connection. Handlers do not write to it. */
    Channel channel();

    /** A produce has appended: its bytes are no longer needed, and the next produce may start. */
    void admitNextProduce();

    /** The client expects no response. */
    void withholdResponse();

    /** Runs {@code action} once the response is encoded or dropped. */
    void afterResponse(Runnable action);

    /** Runs {@code action} when another request is waiting behind this one. */
    void whenFollowed(Runnable action);
}
