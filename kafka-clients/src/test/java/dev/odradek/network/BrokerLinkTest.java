package dev.odradek.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.HeartbeatResponse;
import dev.odradek.protocol.message.MetadataRequest;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Also covers {@link Connection}, through which a link does everything. */
@Timeout(60)
class BrokerLinkTest {
    private static final long LONG_MS = 60_000;

    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    @AutoClose("shutdownGracefully")
    private final EventLoopGroup loops = Transport.eventLoops("test", 1);

    private final BrokerLink link = linkTo(broker.address());

    private BrokerLink linkTo(HostPort address) {
        return new BrokerLink(loops.next(), address, ConnectionOptions.of("me", Security.NONE));
    }

    private CompletableFuture<HeartbeatResponse> send(int number, long timeoutMs) {
        return link.send(new HeartbeatRequest().generationId(number), timeoutMs);
    }

    @Test
    void keepsTheOrderOfRequestsMadeWhileItConnects() throws Exception {
        var answers = IntStream.range(0, 5).mapToObj(i -> send(i, LONG_MS)).toList();

        for (int i = 0; i < answers.size(); i++) {
            var call = broker.next(ApiKey.HEARTBEAT);
            assertThat(((HeartbeatRequest) call.request()).generationId()).isEqualTo(i);
            call.answer(new HeartbeatResponse().throttleTimeMs(100 + i));
        }

        assertThat(answers)
                .extracting(answer -> answer.get().throttleTimeMs())
                .containsExactly(100, 101, 102, 103, 104);
    }

    @Test
    void usesTheHighestCommonVersionAndRefusesAMissingApi() throws Exception {
        broker.offerVersions(api -> api == ApiKey.HEARTBEAT ? 1 : -1);

        send(0, LONG_MS);

        assertThat(broker.next(ApiKey.HEARTBEAT).header().version()).isOne();
        assertThatThrownBy(link.send(new MetadataRequest(), LONG_MS)::get)
                .cause()
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("does not serve Metadata");
    }

    @Test
    void oneTimeoutFailsAllThatIsInFlight() {
        var patient = send(0, LONG_MS);
        var hasty = send(1, 20);

        assertThatThrownBy(hasty::get).hasCauseInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(patient::get).hasCauseInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void timeInWhichTheBrokerSaidThatItWouldNotReadIsNoTimeout() throws Exception {
        var throttled = send(0, LONG_MS);
        broker.next(ApiKey.HEARTBEAT).answer(new HeartbeatResponse().throttleTimeMs((int) LONG_MS));
        throttled.get();

        var hasty = send(1, 1);
        var held = broker.next(ApiKey.HEARTBEAT);
        loops.next().schedule(() -> held.answer(new HeartbeatResponse()), 50, TimeUnit.MILLISECONDS);

        assertThat(hasty.get()).isNotNull();
    }

    @Test
    void connectsAgainAfterTheBrokerHangsUp() throws Exception {
        var lost = send(0, LONG_MS);
        broker.next(ApiKey.HEARTBEAT).channel().close();
        assertThatThrownBy(lost::get).hasCauseInstanceOf(IOException.class);

        var second = send(1, LONG_MS);
        broker.next(ApiKey.HEARTBEAT).answer(new HeartbeatResponse().throttleTimeMs(5));

        assertThat(second.get().throttleTimeMs()).isEqualTo(5);
    }

    @Test
    void takesNoAnswerThatBelongsToAnotherRequest() throws Exception {
        var first = send(0, LONG_MS);
        send(1, LONG_MS);

        broker.next(ApiKey.HEARTBEAT);
        broker.next(ApiKey.HEARTBEAT).answer(new HeartbeatResponse());

        assertThatThrownBy(first::get).hasCauseInstanceOf(IOException.class).hasMessageContaining("got the answer to");
    }

    @Test
    void namesTheAddressThatRefuses() {
        HostPort nobody = ScriptedBroker.vacatedAddress();

        assertThatThrownBy(linkTo(nobody).send(new HeartbeatRequest(), LONG_MS)::get)
                .cause()
                .hasMessage("cannot connect to " + nobody + ": Connection refused");
    }

    @Test
    void closingFailsCurrentAndLaterCalls() throws Exception {
        var current = send(0, LONG_MS);
        broker.next(ApiKey.HEARTBEAT);

        link.close();

        assertThatThrownBy(current::get).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(send(1, LONG_MS)::get).hasMessageContaining("is closed");
    }
}
