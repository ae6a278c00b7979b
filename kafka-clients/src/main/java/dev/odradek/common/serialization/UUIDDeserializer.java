package dev.odradek.common.serialization;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.errors.SerializationException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads what {@link UUIDSerializer} wrote. */
public class UUIDDeserializer implements Deserializer<UUID> {
    private final StringDeserializer text = new StringDeserializer();

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        text.configure(configs, isKey);
    }

    @Override
    public @Nullable UUID deserialize(String topic, byte @Nullable [] data) {
        try {
            return data == null ? null : UUID.fromString(text.deserialize(topic, data));
        } catch (IllegalArgumentException e) {
            throw new SerializationException(
                    "These " + requireNonNull(data).length + " bytes are not the text of a UUID", e);
        }
    }
}
