package dev.odradek.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.network.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LoopIdlenessTest {
    /** It depends on the order in which Netty calls its context, which a new version could change. */
    @Test
    void aLoopIsIdleWhileItWaitsAndNotWhileItHandlesASocket() throws Exception {
        CompletableFuture<LoopIdleness> made = new CompletableFuture<>();
        EventLoopGroup loop = Transport.eventLoops("test", 1, sockets -> {
            made.complete(new LoopIdleness(sockets));
            return made.join();
        });
        LoopIdleness idleness = made.join();
        CompletableFuture<Long> atRead = new CompletableFuture<>();
        CompletableFuture<?> finishRead = new CompletableFuture<>();
        Channel server = new ServerBootstrap()
                .group(loop)
                .channelFactory(Transport.serverSockets())
                .childHandler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object bytes) {
                        ReferenceCountUtil.release(bytes);
                        atRead.complete(idleness.idleNs());
                        finishRead.join();
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        int port = ((InetSocketAddress) server.localAddress()).getPort();
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            awaitGrowth(idleness);
            client.getOutputStream().write(1);

            assertThat(atRead.get(60, TimeUnit.SECONDS)).isPositive().isEqualTo(idleness.idleNs());

            finishRead.complete(null);
            awaitGrowth(idleness);
        } finally {
            finishRead.complete(null);
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        }
    }

    private static void awaitGrowth(LoopIdleness idleness) {
        long beforeNs = idleness.idleNs();
        await().atMost(Duration.ofMinutes(1)).until(() -> idleness.idleNs() > beforeNs);
    }
}
