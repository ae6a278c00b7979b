package dev.odradek.common.serialization;

import dev.odradek.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads what {@link BytesSerializer} wrote. */
public class BytesDeserializer implements Deserializer<Bytes> {
    @Override
    public @Nullable Bytes deserialize(String topic, byte @Nullable [] data) {
        return Bytes.wrap(data);
    }
}
