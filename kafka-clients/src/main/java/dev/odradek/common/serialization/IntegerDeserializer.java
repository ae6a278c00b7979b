package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Reads what {@link IntegerSerializer} wrote. */
public class IntegerDeserializer implements Deserializer<Integer> {
    @Override
    public @Nullable Integer deserialize(String topic, byte @Nullable [] data) {
        return data == null
                ? null
                : Encodings.exactly(Integer.BYTES, data, "Integer").getInt();
    }
}
