package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Reads what {@link ShortSerializer} wrote. */
public class ShortDeserializer implements Deserializer<Short> {
    @Override
    public @Nullable Short deserialize(String topic, byte @Nullable [] data) {
        return data == null
                ? null
                : Encodings.exactly(Short.BYTES, data, "Short").getShort();
    }
}
