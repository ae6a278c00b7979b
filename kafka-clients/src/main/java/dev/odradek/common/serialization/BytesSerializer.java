package dev.odradek.common.serialization;

import dev.odradek.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes the array inside a {@link Bytes}. */
public class BytesSerializer implements Serializer<Bytes> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Bytes data) {
        return data == null ? null : data.get();
    }
}
