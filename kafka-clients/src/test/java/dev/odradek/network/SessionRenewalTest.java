package dev.odradek.network;

import static dev.odradek.protocol.message.ApiKey.HEARTBEAT;
import static dev.odradek.protocol.message.ApiKey.SASL_AUTHENTICATE;
import static dev.odradek.protocol.message.ApiKey.SASL_HANDSHAKE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.errors.SaslAuthenticationException;
import dev.odradek.common.security.auth.SecurityProtocol;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.HeartbeatResponse;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import dev.odradek.protocol.message.SaslHandshakeResponse;
import dev.odradek.security.ClientLogin;
import io.netty.channel.EventLoopGroup;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each test begins with a long poll in flight, and a session so short that the next request must renew it. */
@Timeout(60)
class SessionRenewalTest {
    private static final int LONG_MS = 60_000;

    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    @AutoClose("shutdownGracefully")
    private final EventLoopGroup loops = Transport.eventLoops("test", 1);

    private final ClientLogin login = ClientLogin.ofClient(Map.of(
            "sasl.mechanism", "PLAIN",
            "sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required username=a password=b;"));
    private final BrokerLink link = new BrokerLink(
            loops.next(),
            broker.address(),
            new ConnectionOptions("me", LONG_MS, -1, -1, new Security(SecurityProtocol.SASL_PLAINTEXT, null, login)));

    private ScriptedBroker.Call longPoll;

    @BeforeEach
    void startALongPoll() throws InterruptedException {
        broker.offerVersions(ApiKey::maxVersion);
        send(0);
        // The first session is over before the poll is sent, which then follows the second login at once.
        for (int session = 0; session < 2; session++) {
            broker.next(SASL_HANDSHAKE).answer(new SaslHandshakeResponse());
            broker.next(SASL_AUTHENTICATE).answer(new SaslAuthenticateResponse().sessionLifetimeMs(1));
        }
        longPoll = broker.next(HEARTBEAT);
    }

    @Test
    void requestsWaitInOrderUntilTheSessionIsRenewed() throws Exception {
        var first = send(1);
        var second = send(2);

        ScriptedBroker.Call handshake = broker.next(SASL_HANDSHAKE);
        longPoll.answer(new HeartbeatResponse());
        handshake.answer(new SaslHandshakeResponse());
        broker.next(SASL_AUTHENTICATE).answer(new SaslAuthenticateResponse());
        for (int number = 1; number <= 2; number++) {
            ScriptedBroker.Call call = broker.next(HEARTBEAT);
            assertThat(((HeartbeatRequest) call.request()).generationId()).isEqualTo(number);
            call.answer(new HeartbeatResponse().throttleTimeMs(number));
        }

        assertThat(first.get().throttleTimeMs()).isOne();
        assertThat(second.get().throttleTimeMs()).isEqualTo(2);
    }

    @Test
    void aRefusedRenewalFailsTheRequestsThatWaited() throws Exception {
        var waiting = send(1);

        ScriptedBroker.Call handshake = broker.next(SASL_HANDSHAKE);
        longPoll.answer(new HeartbeatResponse());
        handshake.answer(new SaslHandshakeResponse());
        broker.next(SASL_AUTHENTICATE)
                .answer(new SaslAuthenticateResponse().errorCode(ErrorCode.SASL_AUTHENTICATION_FAILED));

        assertThatThrownBy(waiting::get).hasRootCauseInstanceOf(SaslAuthenticationException.class);
    }

    private CompletableFuture<HeartbeatResponse> send(int number) {
        return link.send(new HeartbeatRequest().generationId(number), LONG_MS);
    }
}
