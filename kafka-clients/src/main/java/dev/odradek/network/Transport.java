package dev.odradek.network;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The choice of sockets and buffers: epoll where it loads, else NIO, and pooled direct memory. */
public final class Transport {
    /** Pools up to 4 MiB, which covers the largest default batch; Netty's default allocator stops at 1 MiB. */
    public static final ByteBufAllocator BUFFERS = PooledByteBufAllocator.DEFAULT;

    static final int MAX_READ_BYTES = 1 << 20;

    private static final boolean EPOLL = Epoll.isAvailable();

    private Transport() {}

    /** Daemon threads named after {@code name}. */
    public static EventLoopGroup eventLoops(String name, int threads) {
        return eventLoops(name, threads, UnaryOperator.identity());
    }

    /** {@code decorator} gets each loop's handler of sockets. */
    public static EventLoopGroup eventLoops(String name, int threads, UnaryOperator<IoHandler> decorator) {
        IoHandlerFactory handlers = EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
        return new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory(name, true), loop -> decorator.apply(handlers.newHandler(loop)));
    }

    public static ChannelFactory<ServerChannel> serverSockets() {
        return EPOLL ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
    }

    static ChannelFactory<Channel> sockets() {
        return EPOLL ? EpollSocketChannel::new : NioSocketChannel::new;
    }

    /** Loads the code that a first connection needs, without making one. */
    public static void preload() {
        sockets().newChannel().unsafe().closeForcibly();
        BUFFERS.directBuffer().release();
    }

    /** Passes the options of a connection to {@code set}. A socket buffer size of -1 leaves it to the kernel. */
    @SuppressWarnings("unchecked")
    public static void configure(BiConsumer<ChannelOption<Object>, Object> set, int sendBytes, int receiveBytes) {
        BiConsumer<ChannelOption<?>, Object> option = (key, value) -> set.accept((ChannelOption<Object>) key, value);
        option.accept(ChannelOption.ALLOCATOR, BUFFERS);
        option.accept(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(1024, 16_384, MAX_READ_BYTES));
        option.accept(ChannelOption.TCP_NODELAY, true);
        option.accept(ChannelOption.SO_KEEPALIVE, true);
        if (sendBytes > 0) {
            option.accept(ChannelOption.SO_SNDBUF, sendBytes);
        }
        if (receiveBytes > 0) {
            option.accept(ChannelOption.SO_RCVBUF, receiveBytes);
        }
    }
}
