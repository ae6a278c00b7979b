package dev.odradek.clients.producer;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import org.jspecify.annotations.Nullable;

/** When batches are sent and given up, from settings that have been checked against each other. */
record DeliveryRules(
        int acks,
        boolean idempotent,
        int maxInFlight,
        int retries,
        int lingerMs,
        long timeoutMs,
        int maxRequestBytes,
        @Nullable String transactionalId) {
    private static final int ACKS_ALL = -1;

    /** A broker recognises a repeat of a producer's last five batches only. */
    private static final int REMEMBERED_BATCHES = 5;

    static DeliveryRules of(ClientSettings settings) {
        String acksText = settings.get(ProducerKeys.ACKS);
        int acks = acksText.equals("all") ? ACKS_ALL : Integer.parseInt(acksText);
        return new DeliveryRules(
                acks,
                isIdempotent(settings, acks),
                settings.get(ProducerKeys.MAX_IN_FLIGHT),
                settings.get(ProducerKeys.RETRIES),
                settings.get(ProducerKeys.LINGER_MS),
                timeoutMs(settings),
                settings.get(ProducerKeys.MAX_REQUEST_SIZE),
                settings.find(ProducerKeys.TRANSACTIONAL_ID).orElse(null));
    }

    boolean transactional() {
        return transactionalId != null;
    }

    private static boolean isIdempotent(ClientSettings settings, int acks) {
        boolean enabled = settings.get(ProducerKeys.ENABLE_IDEMPOTENCE);
        if (!enabled && settings.isSet(ProducerKeys.TRANSACTIONAL_ID)) {
            throw new ConfigException(ProducerKeys.ENABLE_IDEMPOTENCE.name(), false, "transactional.id needs true");
        }
        return enabled
                && suits(settings, ProducerKeys.ACKS, acks == ACKS_ALL, "all")
                && suits(settings, ProducerKeys.RETRIES, settings.get(ProducerKeys.RETRIES) > 0, "at least 1")
                && suits(
                        settings,
                        ProducerKeys.MAX_IN_FLIGHT,
                        settings.get(ProducerKeys.MAX_IN_FLIGHT) <= REMEMBERED_BATCHES,
                        "at most " + REMEMBERED_BATCHES);
    }

    private static boolean suits(ClientSettings settings, Setting<?> setting, boolean suits, String needed) {
        if (!suits && settings.isSet(ProducerKeys.TRANSACTIONAL_ID)) {
            throw new ConfigException(setting.name(), settings.get(setting), "transactional.id needs " + needed);
        }
        if (!suits && settings.isSet(ProducerKeys.ENABLE_IDEMPOTENCE)) {
            throw new ConfigException(setting.name(), settings.get(setting), "enable.idempotence=true needs " + needed);
        }
        return suits;
    }

    private static long timeoutMs(ClientSettings settings) {
        long leastMs = (long) settings.get(ProducerKeys.LINGER_MS) + settings.get(ClientKeys.REQUEST_TIMEOUT_MS);
        int timeoutMs = settings.get(ProducerKeys.DELIVERY_TIMEOUT_MS);
        if (timeoutMs < leastMs && settings.isSet(ProducerKeys.DELIVERY_TIMEOUT_MS)) {
            throw new ConfigException(
                    ProducerKeys.DELIVERY_TIMEOUT_MS.name(),
                    timeoutMs,
                    "expected at least linger.ms + request.timeout.ms, which is " + leastMs);
        }
        return Math.max(timeoutMs, leastMs);
    }
}
