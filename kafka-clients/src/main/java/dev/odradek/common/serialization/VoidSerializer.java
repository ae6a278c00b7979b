package dev.odradek.common.serialization;

import org.jspecify.annotations.Nullable;

/** Writes null, for records that have no key or no value. */
public class VoidSerializer implements Serializer<Void> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Void data) {
        return null;
    }
}
