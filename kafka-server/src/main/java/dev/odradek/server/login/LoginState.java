package dev.odradek.server.login;

import dev.odradek.protocol.message.ApiKey;
import java.util.concurrent.TimeUnit;

/** How far one connection's login has come, and so which requests it may send. It touches no socket and no clock. */
final class LoginState {
    /** Several times what the longest mechanism needs. */
    static final int MAX_REQUESTS_FOR_A_LOGIN = 32;

    /** How long after a session's end a request may still start that came in time and waited, as behind a long poll. */
    static final long GRACE_NS = TimeUnit.SECONDS.toNanos(30);

    enum Stage {
        BEFORE_HANDSHAKE,
        TOKENS,
        BARE_TOKENS,
        LOGGED_IN,
        FAILED
    }

    enum Verdict {
        ADMITTED,
        NOT_LOGGED_IN,
        TOO_MANY_REQUESTS,
        EXPIRED
    }

    private Stage stage = Stage.BEFORE_HANDSHAKE;
    private int requestsForLogin;
    private boolean expires;
    private long expiresAtNs;

    // Frames are numbered from 1, and are judged in the order in which they arrived.
    private long arrived;
    private long lastArrivedInTime;
    private long judged;

    Stage stage() {
        return stage;
    }

    void onArrival(long nowNs) {
        arrived++;
        if (stage == Stage.LOGGED_IN && nowNs - expiresAtNs < 0) {
            lastArrivedInTime = arrived;
        }
    }

    /** A bare token counts as a SaslAuthenticate. Any verdict but the first is final. */
    Verdict judge(ApiKey api, long nowNs) {
        judged++;
        Verdict verdict = switch (stage) {
            case BEFORE_HANDSHAKE -> towardLogin(api == ApiKey.API_VERSIONS || api == ApiKey.SASL_HANDSHAKE);
            case TOKENS, BARE_TOKENS -> towardLogin(api == ApiKey.SASL_AUTHENTICATE);
            case LOGGED_IN -> api == ApiKey.SASL_HANDSHAKE || isInTime(nowNs) ? Verdict.ADMITTED : Verdict.EXPIRED;
            case FAILED -> Verdict.NOT_LOGGED_IN;
        };
        if (verdict != Verdict.ADMITTED) {
            onFailed();
        }
        return verdict;
    }

    private Verdict towardLogin(boolean expected) {
        if (!expected) {
            return Verdict.NOT_LOGGED_IN;
        }
        return ++requestsForLogin > MAX_REQUESTS_FOR_A_LOGIN ? Verdict.TOO_MANY_REQUESTS : Verdict.ADMITTED;
    }

    private boolean isInTime(long nowNs) {
        return !expires || nowNs - expiresAtNs < (judged <= lastArrivedInTime ? GRACE_NS : 0);
    }

    /** Only a session that has an end can be renewed, and only with SaslAuthenticate, which can tell the next end. */
    boolean takesHandshake(boolean bareTokens) {
        return stage == Stage.BEFORE_HANDSHAKE || (stage == Stage.LOGGED_IN && expires && !bareTokens);
    }

    void onHandshake(boolean bareTokens) {
        stage = bareTokens ? Stage.BARE_TOKENS : Stage.TOKENS;
    }

    /** With a lifetime of 0 the session has no end. */
    void onLoggedIn(long lifetimeMs, long nowNs) {
        stage = Stage.LOGGED_IN;
        requestsForLogin = 0;
        expires = lifetimeMs > 0;
        expiresAtNs = nowNs + Math.min(TimeUnit.MILLISECONDS.toNanos(lifetimeMs), Long.MAX_VALUE / 2);
    }

    void onFailed() {
        stage = Stage.FAILED;
    }

    /** The shorter of the broker's limit, where that is not 0, and what is left of the credential; 0 without either. */
    static long lifetimeMs(long maxReauthMs, long credentialExpiresAtMs, long nowMs) {
        if (credentialExpiresAtMs == ServerMechanism.NEVER_EXPIRES) {
            return maxReauthMs;
        }
        long leftMs = Math.max(1, credentialExpiresAtMs - nowMs);
        return maxReauthMs > 0 ? Math.min(maxReauthMs, leftMs) : leftMs;
    }
}
