package dev.odradek.server.monitor;

import dev.odradek.network.HostPort;
import dev.odradek.network.Transport;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.network.Binding;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Serves pages over HTTP, one to a connection, on an event loop of its own. No client can hold on to much: a connection
 * has a deadline, and at a limit the oldest makes way for the newest.
 */
final class HttpEndpoint implements AutoCloseable {
    static final int MAX_CONNECTIONS = 64;

    /**
     * @param thread where {@code page} is made, which may block
     * @param clients those that wait for the page or receive it
     */
    record Route(Supplier<Page> page, Executor thread, Room clients) {}

    /** A bounded set of connections. It belongs to the event loop. */
    static final class Room {
        private final int size;
        private final Queue<Channel> present = new ArrayDeque<>();

        Room(int size) {
            this.size = size;
        }

        void admit(Channel newcomer) {
            present.add(newcomer);
            newcomer.closeFuture().addListener(closed -> present.remove(newcomer));
            if (present.size() > size) {
                present.remove().close();
            }
        }
    }

    private final EventLoopGroup loop = Transport.eventLoops("metrics-http", 1);
    private final Channel socket;

    /** Throws a StartupException if the address cannot be had. */
    HttpEndpoint(HostPort address, Map<String, Route> routesByPath, Duration deadline) {
        Room connections = new Room(MAX_CONNECTIONS);
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loop)
                .channelFactory(Transport.serverSockets())
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, Transport.BUFFERS)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        connections.admit(channel);
                        var timeout = channel.eventLoop()
                                .schedule(() -> channel.close(), deadline.toMillis(), TimeUnit.MILLISECONDS);
                        channel.closeFuture().addListener(closed -> timeout.cancel(false));
                        HttpConnection.serve(channel, routesByPath);
                    }
                });
        try {
            socket = Binding.bind(bootstrap, address, "http", BrokerKeys.METRICS_HTTP_LISTENER);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    int port() {
        return ((InetSocketAddress) socket.localAddress()).getPort();
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
