package dev.odradek.server.network;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsResponse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ClientConnectionTest {
    @Test
    void anErrorInAHandlerClosesTheConnection() {
        assertClosedBySecondRequest(() -> {
            throw new UnsatisfiedLinkError("no codec");
        });
    }

    @Test
    void anErrorInEncodingClosesTheConnection() {
        assertClosedBySecondRequest(() -> (out, version) -> {
            throw new OutOfMemoryError("no direct memory");
        });
    }

    /** The second request waits for the first, so it starts from a task and not from a read. */
    private static void assertClosedBySecondRequest(Supplier<Message> second) {
        CompletableFuture<Message> first = new CompletableFuture<>();
        RequestSink sink =
                (header, body, context) -> header.correlationId() == 1 ? first : completedFuture(second.get());
        EmbeddedChannel channel = new EmbeddedChannel();
        InetSocketAddress peer = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        channel.pipeline().addLast(new ClientConnection(channel, peer, "PLAINTEXT", sink));
        ByteBuf failing = request(2);
        channel.writeInbound(request(1), failing);
        assertThat(channel.isOpen()).isTrue();

        first.complete(new ApiVersionsResponse());
        channel.runPendingTasks();
        assertThat(channel.isOpen()).isFalse();
        assertThat(failing.refCnt()).isZero();
        channel.finishAndReleaseAll();
    }

    private static ByteBuf request(int correlationId) {
        RequestHeader header = new RequestHeader(ApiKey.API_VERSIONS, 0, correlationId, null);
        return Unpooled.wrappedBuffer(Messages.toBytes((out, version) -> header.write(out), 0));
    }
}
