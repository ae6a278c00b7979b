package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Reads what {@link FloatSerializer} wrote. */
public class FloatDeserializer implements Deserializer<Float> {
    @Override
    public @Nullable Float deserialize(String topic, byte @Nullable [] data) {
        return data == null
                ? null
                : Encodings.exactly(Float.BYTES, data, "Float").getFloat();
    }
}
