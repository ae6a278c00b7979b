package dev.odradek.server.network;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.network.FrameDecoder;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.server.auth.Authorizer;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.RequestMetrics;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientConnectionTest {
    private static final int LARGE = 1 << 20;
    private static final RequestSink ANSWERING = (header, body, context) -> completedFuture(new ApiVersionsResponse());

    /** With room for one large request at a time. */
    private final RequestMemory memory = new RequestMemory(4 * LARGE);

    private final ResponseMemory responses = new ResponseMemory(LARGE);
    private final List<EmbeddedChannel> channels = new ArrayList<>();
    private Gate.Source gates = Gate.Source.NONE;

    @AfterEach
    void allMemoryComesBack() {
        channels.forEach(EmbeddedChannel::finishAndReleaseAll);
        channels.forEach(EmbeddedChannel::runPendingTasks);
        assertThat(memory.usedBytes()).isZero();
        assertThat(responses.usedBytes()).isZero();
    }

    @Test
    void anErrorInAHandlerClosesTheConnection() {
        assertClosedBySecondRequest(() -> {
            throw new OutOfMemoryError("no direct memory");
        });
    }

    @Test
    void anErrorInEncodingClosesTheConnection() {
        assertClosedBySecondRequest(() -> (out, version) -> {
            throw new OutOfMemoryError("no direct memory");
        });
    }

    /** The second request waits for the first, so it starts from a task and not from a read. */
    private void assertClosedBySecondRequest(Supplier<Message> second) {
        CompletableFuture<Message> first = new CompletableFuture<>();
        EmbeddedChannel channel =
                connect((header, body, context) -> header.correlationId() == 1 ? first : completedFuture(second.get()));
        ByteBuf failing = request(2, 100);
        channel.writeInbound(request(1, 100), failing);
        assertThat(channel.isOpen()).isTrue();

        first.complete(new ApiVersionsResponse());
        channel.runPendingTasks();
        assertThat(channel.isOpen()).isFalse();
        assertThat(failing.refCnt()).isZero();
    }

    @Test
    void aClientOverItsQuotaIsAnsweredAtOnceAndThenNotServedForTheTimeThatItWasTold() {
        List<ApiVersionsResponse> answers = new ArrayList<>();
        EmbeddedChannel channel = connectOverQuota(answers);

        channel.writeInbound(request(1, 100), request(2, 100));
        assertThat(channel.outboundMessages()).hasSize(1);
        assertThat(answers.get(0).throttleTimeMs()).isBetween(3_500_000, 3_600_000);
        assertThat(channel.config().isAutoRead()).isFalse();

        pass(channel, MINUTES.toSeconds(59));
        assertThat(answers).hasSize(1);
        pass(channel, MINUTES.toSeconds(1));
        assertThat(answers).hasSize(2);
    }

    @Test
    void aConnectionThatClosesInAPauseHasItsProducesServedAndKeepsNothing() {
        List<ApiVersionsResponse> answers = new ArrayList<>();
        EmbeddedChannel channel = connectOverQuota(answers);
        List<ByteBuf> requests =
                List.of(request(1, 100), produce(request(2, 100)), request(3, 100), produce(request(4, LARGE)));
        channel.writeInbound(requests.toArray());
        assertThat(answers).hasSize(1);

        // The channel's own close would also cancel the timers, which a real event loop does not.
        channel.pipeline().close();
        channel.runPendingTasks();
        assertThat(answers).hasSize(3);
        assertThat(requests).allMatch(request -> request.refCnt() == 0);
    }

    private static ByteBuf produce(ByteBuf request) {
        return request.setShort(Integer.BYTES, ApiKey.PRODUCE.id());
    }

    private EmbeddedChannel connectOverQuota(List<ApiVersionsResponse> answers) {
        Meter anHourEach = new Meter() {
            @Override
            public long onRequest(Request<?> request, int sizeBytes, long nowNs) {
                return HOURS.toNanos(1);
            }

            @Override
            public long onResponse(Message response, long busyNs, long nowNs) {
                return MINUTES.toNanos(10);
            }
        };
        return connect((header, body, context) -> {
            context.chargeTo(anHourEach, new ApiVersionsRequest());
            answers.add(new ApiVersionsResponse());
            return completedFuture(answers.get(answers.size() - 1));
        });
    }

    @Test
    void largeRequestsTakeTurnsWhenMemoryIsShortWhileSmallOnesGoOn() {
        Sender first = new Sender(LARGE);
        Sender waiting = new Sender(LARGE);
        assertThat(List.of(first, waiting)).map(Sender::isRead).containsExactly(true, false);

        Sender small = new Sender(RequestMemory.SMALL_BYTES);
        assertThat(small.isRead()).isTrue();
        small.finish();

        first.finish();
        assertThat(waiting.isRead()).isTrue();
        waiting.finish();
    }

    @Test
    void aNewcomerDoesNotWaitBehindACrowdAndTheCrowdDoesNotStarve() {
        Sender first = new Sender(LARGE);
        List<Sender> crowd = List.of(new Sender(LARGE), new Sender(LARGE));
        Sender newcomer = new Sender(LARGE);

        first.finish();
        assertThat(newcomer.isRead()).isTrue();
        Sender later = new Sender(LARGE);
        newcomer.finish();

        assertThat(List.of(crowd.get(0), crowd.get(1), later))
                .map(Sender::isRead)
                .containsExactly(true, false, false);
    }

    @Test
    void aConnectionThatStallsIsClosedOnlyOnceItKeepsOthersWaiting() {
        Sender stalling = new Sender(LARGE);
        pass(stalling.channel, 60);
        assertThat(stalling.channel.isOpen()).isTrue();

        Sender waiting = new Sender(LARGE);
        pass(stalling.channel, 60);

        assertThat(stalling.channel.isOpen()).isFalse();
        assertThat(waiting.isRead()).isTrue();
    }

    @ParameterizedTest(name = "{0} bytes, waited {1} s, behind a stall: {2}, {3} in its socket: closed after {4} ms")
    @CsvSource({
        "65536, 2, true, 0, 100",
        "65536, 2, true, 50000, 200",
        "1048576, 2, true, 20000, 200",
        // It had no time to send.
        "65536, 1, true, 0, 2000",
        // The broker is only busy.
        "65536, 2, false, 0, 2000",
        // Its socket may have been full.
        "1048576, 2, true, 50000, 2100"
    })
    void aStallIsFoundSoonerInARequestThatHadTimeAndSpaceToArrive(
            int sizeBytes, int waitedSeconds, boolean behindAStall, int bufferedBytes, int closedAfterMs) {
        List<Sender> holders = fillPool(sizeBytes);
        Sender stalling = new Sender(sizeBytes, 2000);
        pass(stalling.channel, waitedSeconds);
        makeRoom(holders, stalling, behindAStall);

        stalling.send(bufferedBytes);
        assertThat(msUntilClosed(stalling)).isEqualTo(closedAfterMs);
    }

    @Test
    void aWholeRequestThatIsHeldBackIsNotHurried() {
        List<Sender> holders = fillPool(RequestMemory.SMALL_BYTES);
        Sender held = new Sender(RequestMemory.SMALL_BYTES, RequestMemory.SMALL_BYTES - 100);
        pass(held.channel, 2);
        makeRoom(holders, held, true);

        held.channel.pipeline().get(ClientConnection.class).delay(HOURS.toNanos(1));
        held.channel.writeInbound(held.request);
        assertThat(msUntilClosed(held)).isEqualTo(2100);
    }

    /** The last of them has to wait. */
    private List<Sender> fillPool(int sizeBytes) {
        List<Sender> senders = new ArrayList<>();
        do {
            senders.add(new Sender(sizeBytes));
        } while (senders.get(senders.size() - 1).isRead());
        return senders;
    }

    /** Afterwards others wait for its room in turn. */
    private void makeRoom(List<Sender> holders, Sender waiting, boolean firstStalls) {
        if (firstStalls) {
            assertThat(msUntilClosed(holders.remove(0))).isEqualTo(2000);
        }
        for (Sender holder : holders) {
            if (!waiting.isRead()) {
                holder.finish();
            }
        }
        assertThat(waiting.isRead()).isTrue();
        fillPool(waiting.sizeBytes);
    }

    private static int msUntilClosed(Sender sender) {
        int passedMs = 0;
        for (; sender.channel.isOpen() && passedMs < 10_000; passedMs += 100) {
            sender.channel.advanceTimeBy(100, MILLISECONDS);
            sender.channel.runPendingTasks();
        }
        return passedMs;
    }

    @Test
    void aJoinThatWaitsAndTheRequestBehindItHoldNoRoom() {
        EmbeddedChannel joining = connect((header, body, context) -> new CompletableFuture<>());
        ByteBuf join = request(1, LARGE).setShort(Integer.BYTES, ApiKey.JOIN_GROUP.id());
        joining.writeInbound(
                join.readRetainedSlice(LARGE / 8), join, request(2, LARGE).writerIndex(LARGE / 8));

        assertThat(joining.config().isAutoRead()).isFalse();
        assertThat(new Sender(LARGE).isRead()).isTrue();
    }

    @Test
    void aPausedConnectionTakesNoRoom() {
        connectOverQuota(new ArrayList<>())
                .writeInbound(request(1, 100), request(2, LARGE).writerIndex(LARGE / 8));

        assertThat(new Sender(LARGE).isRead()).isTrue();
    }

    @Test
    void theControllerAndFollowersDoNotWaitBehindClients() {
        List<Sender> clients = List.of(new Sender(LARGE), new Sender(LARGE));
        EmbeddedChannel controller = connect(ANSWERING);
        EmbeddedChannel follower = connect((header, body, context) -> {
            context.markAsFromBroker();
            return completedFuture(new ApiVersionsResponse());
        });

        controller.writeInbound(request(1, LARGE)
                .setShort(Integer.BYTES, ApiKey.UPDATE_METADATA.id())
                .writerIndex(LARGE / 8));
        follower.writeInbound(request(1, 100));
        follower.writeInbound(request(2, LARGE).writerIndex(LARGE / 8));

        assertThat(clients).map(Sender::isRead).containsExactly(true, false);
        assertThat(List.of(controller, follower))
                .allMatch(channel -> channel.config().isAutoRead());
        assertThat(memory.ofBrokers.usedBytes()).isEqualTo(2 * LARGE);
    }

    @Test
    void strangersTakeNoRoomFromUsers() {
        gates = (listener, channel, decoder) -> new OpenedByFirstRequest();
        assertThat(new Sender(LARGE).isRead()).isTrue();

        EmbeddedChannel user = connect(ANSWERING);
        user.writeInbound(request(1, 100), request(2, LARGE).writerIndex(LARGE / 8));

        assertThat(user.config().isAutoRead()).isTrue();
        assertThat(memory.ofStrangers.usedBytes()).isEqualTo(LARGE);
        assertThat(memory.ofClients(LARGE).usedBytes()).isEqualTo(LARGE);
    }

    private static final class OpenedByFirstRequest implements Gate {
        private boolean opened;

        @Override
        public boolean admits(ApiKey api, long nowNs) {
            opened = true;
            return true;
        }

        @Override
        public boolean awaitsLogin() {
            return !opened;
        }
    }

    @Test
    void announcingALargeRequestTakesOnlyTheBytesThatCame() {
        connect(ANSWERING).writeInbound(Unpooled.buffer().writeInt(LARGE).writeZero(100));
        assertThat(memory.usedBytes()).isEqualTo(100);
    }

    /** Has sent a part of its request, by default an eighth. */
    private final class Sender {
        final EmbeddedChannel channel = connect(ANSWERING);
        final int sizeBytes;
        final ByteBuf request;

        Sender(int sizeBytes) {
            this(sizeBytes, sizeBytes / 8);
        }

        Sender(int sizeBytes, int sentBytes) {
            this.sizeBytes = sizeBytes;
            request = request(1, sizeBytes);
            send(sentBytes);
        }

        void send(int bytes) {
            channel.writeInbound(request.readRetainedSlice(bytes));
        }

        boolean isRead() {
            channel.runPendingTasks();
            return channel.config().isAutoRead();
        }

        void finish() {
            channel.writeInbound(request);
            assertThat(channel.outboundMessages()).hasSize(1);
        }
    }

    private static void pass(EmbeddedChannel channel, long seconds) {
        channel.advanceTimeBy(seconds, SECONDS);
        channel.runPendingTasks();
        channel.runPendingTasks();
    }

    private EmbeddedChannel connect(RequestSink sink) {
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.freezeTime();
        FrameDecoder decoder = new FrameDecoder(LARGE);
        var shared = new ClientConnection.Shared(
                gates, sink, Authorizer.NONE, memory, responses, new RequestMetrics(new Metrics()));
        var peer = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        channel.pipeline().addLast(decoder, new ClientConnection(channel, decoder, peer, "PLAINTEXT", shared));
        channels.add(channel);
        return channel;
    }

    private static ByteBuf request(int correlationId, int sizeBytes) {
        RequestHeader header = new RequestHeader(ApiKey.API_VERSIONS, 0, correlationId, null);
        byte[] start = Messages.toBytes((out, version) -> header.write(out), 0);
        return Unpooled.buffer().writeInt(sizeBytes).writeBytes(start).writeZero(sizeBytes - start.length);
    }
}
