package dev.odradek.server.group;

import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.GroupKeys;

/** The broker's limits on every group. */
record GroupRules(int minSessionTimeoutMs, int maxSessionTimeoutMs, int maxSize, int initialDelayMs) {
    static GroupRules of(BrokerConfig config) {
        return new GroupRules(
                config.get(GroupKeys.GROUP_MIN_SESSION_TIMEOUT_MS),
                config.get(GroupKeys.GROUP_MAX_SESSION_TIMEOUT_MS),
                config.get(GroupKeys.GROUP_MAX_SIZE),
                config.get(GroupKeys.GROUP_INITIAL_REBALANCE_DELAY_MS));
    }

    boolean allowsSession(int timeoutMs) {
        return timeoutMs >= minSessionTimeoutMs && timeoutMs <= maxSessionTimeoutMs;
    }
}
