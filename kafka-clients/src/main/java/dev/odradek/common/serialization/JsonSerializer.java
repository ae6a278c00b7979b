package dev.odradek.common.serialization;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.odradek.common.errors.SerializationException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes any object as JSON. The application supplies {@code jackson-databind}. */
public class JsonSerializer<T> implements Serializer<T> {
    private final ObjectMapper mapper;

    public JsonSerializer() {
        this(new ObjectMapper());
    }

    public JsonSerializer(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable T data) {
        try {
            return data == null ? null : mapper.writeValueAsBytes(data);
        } catch (IOException e) {
            throw new SerializationException("Cannot write the record as JSON: " + e.getMessage(), e);
        }
    }
}
