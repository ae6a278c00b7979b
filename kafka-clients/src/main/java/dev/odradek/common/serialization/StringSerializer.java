package dev.odradek.common.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes UTF-8, or the charset in {@code serializer.encoding}, which may have {@code key.} or {@code value.} in front. */
public class StringSerializer implements Serializer<String> {
    private Charset charset = UTF_8;

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        charset = Encodings.charset(configs, isKey, "serializer");
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable String data) {
        return data == null ? null : data.getBytes(charset);
    }
}
