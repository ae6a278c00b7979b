package dev.odradek.common.serialization;

import dev.odradek.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Reads what {@link BooleanSerializer} wrote. */
public class BooleanDeserializer implements Deserializer<Boolean> {
    @Override
    public @Nullable Boolean deserialize(String topic, byte @Nullable [] data) {
        if (data == null) {
            return null;
        }
        byte value = Encodings.exactly(1, data, "Boolean").get();
        if (value != 0 && value != 1) {
            throw new SerializationException("Boolean values are 0 or 1, but this is " + value);
        }
        return value == 1;
    }
}
