package dev.odradek.common.serialization;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes a {@code Double} in big-endian order. */
public class DoubleSerializer implements Serializer<Double> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Double data) {
        return data == null
                ? null
                : ByteBuffer.allocate(Double.BYTES).putDouble(data).array();
    }
}
