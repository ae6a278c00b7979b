package dev.odradek.common.serialization;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes a {@code Float} in big-endian order. */
public class FloatSerializer implements Serializer<Float> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Float data) {
        return data == null
                ? null
                : ByteBuffer.allocate(Float.BYTES).putFloat(data).array();
    }
}
