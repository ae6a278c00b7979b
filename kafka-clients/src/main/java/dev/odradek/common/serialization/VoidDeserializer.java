package dev.odradek.common.serialization;

import dev.odradek.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Reads what {@link VoidSerializer} wrote. */
public class VoidDeserializer implements Deserializer<Void> {
    @Override
    public @Nullable Void deserialize(String topic, byte @Nullable [] data) {
        if (data != null) {
            throw new SerializationException("Void values are null, but this has " + data.length + " bytes");
        }
        return null;
    }
}
