package dev.odradek.server.login;

import java.util.Map;
import java.util.concurrent.ExecutorService;

/**
 * What the logins of one listener share.
 *
 * @param offers by the mechanism's name
 * @param loginFrameBytes the largest frame before login; {@code requestBytes} is the largest after it
 */
record SaslListener(
        Map<String, Offer> offers,
        int loginFrameBytes,
        int requestBytes,
        int loginTimeoutMs,
        int failureDelayMs,
        LoginLog log) {
    /** Each has its own threads, so that a mechanism which waits for some server holds up no other. */
    record Offer(String name, ServerMechanism mechanism, ExecutorService threads, long maxReauthMs) {}
}
