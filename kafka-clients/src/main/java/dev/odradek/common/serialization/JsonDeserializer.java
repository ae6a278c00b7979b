package dev.odradek.common.serialization;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.odradek.common.errors.SerializationException;
import dev.odradek.config.NamedClasses;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON into a class, or else into a {@link JsonNode}. The application supplies {@code jackson-databind}. */
public class JsonDeserializer<T> implements Deserializer<T> {
    public static final String KEY_TYPE_CONFIG = "key.deserializer.type";
    public static final String VALUE_TYPE_CONFIG = "value.deserializer.type";

    private ObjectReader reader;

    /** For {@link #KEY_TYPE_CONFIG} or {@link #VALUE_TYPE_CONFIG} to name the class. */
    public JsonDeserializer() {
        this(new ObjectMapper().readerFor(JsonNode.class));
    }

    public JsonDeserializer(Class<T> type) {
        this(new ObjectMapper().readerFor(type));
    }

    /** For a mapper of one's own or a generic type: {@code mapper.readerFor(type)}. */
    public JsonDeserializer(ObjectReader reader) {
        this.reader = reader.with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        String key = isKey ? KEY_TYPE_CONFIG : VALUE_TYPE_CONFIG;
        Object type = configs.get(key);
        if (type != null) {
            reader = reader.forType(NamedClasses.resolve(key, type));
        }
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] data) {
        try {
            return data == null ? null : reader.readValue(data);
        } catch (IOException e) {
            throw new SerializationException("Cannot read the record as JSON: " + e.getMessage(), e);
        }
    }
}
