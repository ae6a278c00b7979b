package dev.odradek.server.log;

import dev.odradek.config.Settings;
import dev.odradek.server.config.BrokerConfig;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers the latest policy, since logs are configured by the thousand and mostly alike. Thread-safe. */
final class LogPolicies {
    private record Resolved(Settings topic, LogPolicy policy) {}

    private final BrokerConfig config;
    private volatile @Nullable Resolved latest;

    LogPolicies(BrokerConfig config) {
        this.config = config;
    }

    LogPolicy ofPlainTopic() {
        return of(config.topicSettings(Map.of()));
    }

    LogPolicy of(Settings topic) {
        Resolved resolved = latest;
        if (resolved == null || !resolved.topic.equals(topic)) {
            resolved = new Resolved(topic, LogPolicy.of(topic));
            latest = resolved;
        }
        return resolved.policy;
    }
}
