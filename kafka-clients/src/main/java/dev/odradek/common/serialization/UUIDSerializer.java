package dev.odradek.common.serialization;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a {@code UUID} as {@link StringSerializer} writes its text. */
public class UUIDSerializer implements Serializer<UUID> {
    private final StringSerializer text = new StringSerializer();

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        text.configure(configs, isKey);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable UUID data) {
        return data == null ? null : text.serialize(topic, data.toString());
    }
}
