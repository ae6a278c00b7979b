package dev.odradek.common.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.errors.SerializationException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Map;

/** What the built-in serializers and deserializers share. */
final class Encodings {
    private Encodings() {}

    /** The charset that {@code key.ROLE.encoding}, {@code value.ROLE.encoding} or else {@code ROLE.encoding} names. */
    static Charset charset(Map<String, ?> configs, boolean isKey, String role) {
        String specific = (isKey ? "key." : "value.") + role + ".encoding";
        String key = configs.containsKey(specific) ? specific : role + ".encoding";
        Object name = configs.get(key);
        try {
            return name == null ? UTF_8 : Charset.forName(name.toString().strip());
        } catch (IllegalArgumentException e) {
            throw new SerializationException(key + "=" + name + " is not a known charset, such as UTF-8", e);
        }
    }

    static ByteBuffer exactly(int size, byte[] data, String type) {
        if (data.length != size) {
            throw new SerializationException(type + " values have " + size + " bytes, but this has " + data.length);
        }
        return ByteBuffer.wrap(data);
    }
}
