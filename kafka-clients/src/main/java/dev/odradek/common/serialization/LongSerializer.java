package dev.odradek.common.serialization;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes a {@code Long} in big-endian order. */
public class LongSerializer implements Serializer<Long> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Long data) {
        return data == null
                ? null
                : ByteBuffer.allocate(Long.BYTES).putLong(data).array();
    }
}
