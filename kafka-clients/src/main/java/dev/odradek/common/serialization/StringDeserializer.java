package dev.odradek.common.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads UTF-8, or the charset in {@code deserializer.encoding}, which may have {@code key.} or {@code value.} in front. */
public class StringDeserializer implements Deserializer<String> {
    private Charset charset = UTF_8;

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        charset = Encodings.charset(configs, isKey, "deserializer");
    }

    @Override
    public @Nullable String deserialize(String topic, byte @Nullable [] data) {
        return data == null ? null : new String(data, charset);
    }
}
