package dev.odradek.server.config;

import dev.odradek.config.Setting;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A broker key that sets the default of a topic key. {@code unit} is given for a time that comes in several units. */
record Synonym(Setting<?> brokerKey, @Nullable TimeUnit unit) {
    Object toTopicValue(Object brokerValue) {
        if (unit == null) {
            return brokerValue;
        }
        long amount = ((Number) brokerValue).longValue();
        return amount < 0 ? -1L : unit.toMillis(amount);
    }
}
