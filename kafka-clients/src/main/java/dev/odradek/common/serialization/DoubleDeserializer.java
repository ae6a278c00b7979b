package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Reads what {@link DoubleSerializer} wrote. */
public class DoubleDeserializer implements Deserializer<Double> {
    @Override
    public @Nullable Double deserialize(String topic, byte @Nullable [] data) {
        return data == null
                ? null
                : Encodings.exactly(Double.BYTES, data, "Double").getDouble();
    }
}
