package dev.odradek.server.network;

import io.netty.channel.EventLoop;
import java.net.InetAddress;

/** What a handler knows of a request besides its body. */
public interface RequestContext {
    int version();

    /** Empty if the client sent none. */
    String clientId();

    InetAddress clientAddress();

    /** The name of the listener that took the connection. */
    String listener();

    /** The connection's event loop. */
    EventLoop loop();
}
