package dev.odradek.common.serialization;

import dev.odradek.common.header.Headers;
import java.io.Closeable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns bytes into keys or values. One that is named in a setting needs a public constructor without arguments. */
public interface Deserializer<T> extends Closeable {
    /** Called once with all the client's settings, if the client created this deserializer from its class name. */
    default void configure(Map<String, ?> configs, boolean isKey) {}

    @Nullable
    T deserialize(String topic, byte @Nullable [] data);

    default @Nullable T deserialize(String topic, Headers headers, byte @Nullable [] data) {
        return deserialize(topic, data);
    }

    @Override
    default void close() {}
}
