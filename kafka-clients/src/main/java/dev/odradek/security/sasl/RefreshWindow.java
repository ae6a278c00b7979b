package dev.odradek.security.sasl;

/** When to replace a token or a ticket: after a share of its life, but not at once and not at the last moment. */
public record RefreshWindow(double factor, double jitter, long minPeriodMs, long bufferMs) {
    /** {@code chance}, from 0 to 1, spreads the clients that started together. */
    public long refreshAtMs(long nowMs, long expiresAtMs, double chance) {
        long lifeMs = expiresAtMs - nowMs;
        long shareMs = (long) ((double) lifeMs * Math.min(1, factor + jitter * chance));
        long longestMs = lifeMs - bufferMs;
        return nowMs + (minPeriodMs > longestMs ? shareMs : Math.max(minPeriodMs, Math.min(shareMs, longestMs)));
    }
}
