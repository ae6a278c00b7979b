package dev.odradek.server.login;

import static dev.odradek.protocol.message.ApiKey.API_VERSIONS;
import static dev.odradek.protocol.message.ApiKey.FETCH;
import static dev.odradek.protocol.message.ApiKey.PRODUCE;
import static dev.odradek.protocol.message.ApiKey.SASL_AUTHENTICATE;
import static dev.odradek.protocol.message.ApiKey.SASL_HANDSHAKE;
import static dev.odradek.server.login.LoginState.Verdict.ADMITTED;
import static dev.odradek.server.login.LoginState.Verdict.EXPIRED;
import static dev.odradek.server.login.LoginState.Verdict.NOT_LOGGED_IN;
import static dev.odradek.server.login.LoginState.Verdict.TOO_MANY_REQUESTS;
import static dev.odradek.server.login.ServerMechanism.NEVER_EXPIRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.message.ApiKey;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LoginStateTest {
    private static final long END_NS = 1_000_000;

    private final LoginState state = new LoginState();

    @Test
    void beforeLoginOnlyVersionsAndTheHandshakePass() {
        assertThat(Arrays.stream(ApiKey.values()).filter(api -> new LoginState().judge(api, 0) == ADMITTED))
                .containsExactlyInAnyOrder(API_VERSIONS, SASL_HANDSHAKE);
    }

    @Test
    void aRefusalIsFinal() {
        assertThat(send(PRODUCE, 0)).isEqualTo(NOT_LOGGED_IN);
        assertThat(send(SASL_HANDSHAKE, 0)).isEqualTo(NOT_LOGGED_IN);
    }

    @Test
    void aLoginHasABoundOnItsRequests() {
        for (int i = 0; i < LoginState.MAX_REQUESTS_FOR_A_LOGIN; i++) {
            assertThat(send(API_VERSIONS, 0)).isEqualTo(ADMITTED);
        }
        assertThat(send(SASL_HANDSHAKE, 0)).isEqualTo(TOO_MANY_REQUESTS);
    }

    @Test
    void aSessionServesUntilItsEnd() {
        state.onLoggedIn(1, 0);

        assertThat(send(PRODUCE, END_NS - 1)).isEqualTo(ADMITTED);
        assertThat(send(PRODUCE, END_NS)).isEqualTo(EXPIRED);
    }

    @Test
    void anEndedSessionCanBeRenewedButTakesNothingElseMeanwhile() {
        state.onLoggedIn(1, 0);

        assertThat(send(SASL_HANDSHAKE, 9 * END_NS)).isEqualTo(ADMITTED);
        assertThat(state.takesHandshake(true)).isFalse();
        assertThat(state.takesHandshake(false)).isTrue();
        state.onHandshake(false);
        assertThat(send(SASL_AUTHENTICATE, 9 * END_NS)).isEqualTo(ADMITTED);
        assertThat(send(PRODUCE, 9 * END_NS)).isEqualTo(NOT_LOGGED_IN);
    }

    @Test
    void whatCameInTimeStillStartsBehindALongPollButWhatCameLateDoesNot() {
        state.onLoggedIn(1, 0);
        state.onArrival(END_NS - 1);
        state.onArrival(END_NS);

        assertThat(state.judge(FETCH, 2 * END_NS)).isEqualTo(ADMITTED);
        assertThat(state.judge(FETCH, 2 * END_NS)).isEqualTo(EXPIRED);
    }

    @Test
    void aRequestCannotBeParkedForLong() {
        state.onLoggedIn(1, 0);
        state.onArrival(0);

        assertThat(state.judge(FETCH, END_NS + LoginState.GRACE_NS)).isEqualTo(EXPIRED);
    }

    @Test
    void aSessionEndsWithTheLimitOrTheCredentialWhicheverIsFirst() {
        assertThat(LoginState.lifetimeMs(0, NEVER_EXPIRES, 100)).isZero();
        assertThat(LoginState.lifetimeMs(50, NEVER_EXPIRES, 100)).isEqualTo(50);
        assertThat(LoginState.lifetimeMs(50, 120, 100)).isEqualTo(20);
        assertThat(LoginState.lifetimeMs(50, 900, 100)).isEqualTo(50);
        assertThat(LoginState.lifetimeMs(0, 900, 100)).isEqualTo(800);
        assertThat(LoginState.lifetimeMs(0, 90, 100)).isEqualTo(1);
    }

    private LoginState.Verdict send(ApiKey api, long nowNs) {
        state.onArrival(nowNs);
        return state.judge(api, nowNs);
    }
}
