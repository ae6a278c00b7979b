package dev.odradek.server.network;

import dev.odradek.config.Setting;
import dev.odradek.network.HostPort;
import dev.odradek.server.support.StartupException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;

/** Opens a server socket, or ends the start with a message that names the setting to change. */
public final class Binding {
    private Binding() {}

    public static Channel bind(ServerBootstrap bootstrap, HostPort address, String scheme, Setting<?> key) {
        InetSocketAddress local = address.host().isEmpty()
                ? new InetSocketAddress(address.port())
                : new InetSocketAddress(address.host(), address.port());
        String cannotListen = "Cannot listen on " + scheme + "://" + address + ": ";
        if (local.isUnresolved()) {
            throw new StartupException(
                    cannotListen + "unknown host. Give " + key + " a name or address of this machine.");
        }
        ChannelFuture bound = bootstrap.bind(local).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            // The native transport puts the system call and errno before the reason.
            String reason = String.valueOf(bound.cause().getMessage()).replaceFirst("^bind.*: ", "");
            throw new StartupException(
                    cannotListen + reason + ". Stop what uses that port, or set " + key + " to another address.",
                    bound.cause());
        }
        return bound.channel();
    }
}
