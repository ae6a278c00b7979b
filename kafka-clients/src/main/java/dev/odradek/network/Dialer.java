package dev.odradek.network;

import dev.odradek.common.errors.SslAuthenticationException;
import dev.odradek.security.tls.TlsContext;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens one socket, trying each address of the host in turn. */
final class Dialer {
    /** Name lookups and the steps of a login block, so they stay off the event loops. An idle thread ends soon, so none outlives its user. */
    static final Executor BLOCKING = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("resolver", true));

    /** An answer this large is more likely another protocol's text, read as a length. */
    private static final int MAX_RESPONSE_BYTES = 1 << 30;

    private final EventLoop loop;
    private final HostPort address;
    private final ConnectionOptions options;
    private final Bootstrap bootstrap;
    private final CompletableFuture<Channel> result = new CompletableFuture<>();

    Dialer(EventLoop loop, HostPort address, ConnectionOptions options) {
        this.loop = loop;
        this.address = address;
        this.options = options;
        this.bootstrap = new Bootstrap()
                .group(loop)
                .channelFactory(Transport.sockets())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, options.setupTimeoutMs());
        Transport.configure(bootstrap::option, options.sendBufferBytes(), options.receiveBufferBytes());
    }

    /** Call on the loop. Succeeds on the loop with a channel that yields frames, or fails with an IOException. */
    CompletableFuture<Channel> dial() {
        BLOCKING.execute(() -> {
            try {
                loop.execute(resolve());
            } catch (RejectedExecutionException e) {
                fail("the client is closed", e);
            }
        });
        return result;
    }

    private Runnable resolve() {
        try {
            Iterator<InetAddress> candidates =
                    List.of(InetAddress.getAllByName(address.host())).iterator();
            Supplier<TlsContext> tls = options.security().tls();
            TlsContext context = tls == null ? null : tls.get();
            return () -> connect(candidates, context);
        } catch (UnknownHostException e) {
            return () -> fail("unknown host", e);
        }
    }

    private void connect(Iterator<InetAddress> candidates, @Nullable TlsContext tls) {
        ChannelFutureListener onResult = attempt -> {
            if (attempt.isSuccess()) {
                result.complete(attempt.channel());
            } else if (candidates.hasNext()) {
                connect(candidates, tls);
            } else {
                fail(reasonOf(attempt.cause()), attempt.cause());
            }
        };
        bootstrap
                .clone()
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        protect(channel.pipeline(), tls);
                        FrameDecoder decoder = new FrameDecoder(MAX_RESPONSE_BYTES);
                        channel.pipeline().addLast(decoder);
                        if (tls == null) {
                            InPlaceReads.install(channel.config(), decoder);
                        }
                    }
                })
                .connect(candidates.next(), address.port())
                .addListener(onResult);
    }

    /** What is written before the handshake has ended waits for it. */
    private void protect(ChannelPipeline pipeline, @Nullable TlsContext tls) {
        if (tls != null) {
            ClientHandshake.start(pipeline, tls, address, options.setupTimeoutMs());
        } else {
            pipeline.addLast(new FirstByteCheck(first -> first == FirstByteCheck.TLS_ALERT, this::refuseTls));
        }
    }

    private void refuseTls(ChannelHandlerContext context) {
        context.fireExceptionCaught(new SslAuthenticationException(address + " speaks TLS, but security.protocol is "
                + options.security().protocol() + ". Set it to SSL or SASL_SSL, or use another of the broker's ports"));
    }

    /** Netty puts the failed system call before the reason, and the address after it. */
    private static String reasonOf(Throwable cause) {
        return String.valueOf(cause.getMessage()).replaceAll("^\\w+\\(\\.\\.\\) failed[^:]*: |: \\S*/\\S+$", "");
    }

    private void fail(String reason, Throwable cause) {
        result.completeExceptionally(new IOException("cannot connect to " + address + ": " + reason, cause));
    }
}
