package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Reads what {@link LongSerializer} wrote. */
public class LongDeserializer implements Deserializer<Long> {
    @Override
    public @Nullable Long deserialize(String topic, byte @Nullable [] data) {
        return data == null ? null : Encodings.exactly(Long.BYTES, data, "Long").getLong();
    }
}
