package dev.odradek.server.zk;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value, over Jackson's streaming API, which loads a small part of the classes that its object mapper would.
 * Every accessor throws IllegalArgumentException when the value has another shape.
 */
final class Json {
    /** As a value in {@link #object}, leaves its key out. */
    static final Object OMITTED = new Object();

    private static final JsonFactory FACTORY = new JsonFactory();

    private final String name;

    /** A map, a list, the text of a scalar, or null. */
    private final @Nullable Object value;

    private Json(String name, @Nullable Object value) {
        this.name = name;
        this.value = value;
    }

    static Json parse(String text) {
        try (JsonParser in = FACTORY.createParser(text)) {
            return new Json("the content", in.nextToken() == null ? null : read(in));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("it is not JSON (" + e.getOriginalMessage() + ")", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Object read(JsonParser in) throws IOException {
        if (in.hasToken(JsonToken.START_OBJECT)) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
                in.nextToken();
                members.put(key, read(in));
            }
            return members;
        }
        if (in.hasToken(JsonToken.START_ARRAY)) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(in));
            }
            return elements;
        }
        return in.getValueAsString();
    }

    boolean isAbsent() {
        return value == null;
    }

    Json get(String key) {
        return new Json("'" + key + "'", as(Map.class, "an object").get(key));
    }

    /** The members that are not null. */
    <T> Map<String, T> members(Function<Json, T> decoder) {
        Map<String, T> members = new LinkedHashMap<>();
        for (Object key : as(Map.class, "an object").keySet()) {
            Json member = get(key.toString());
            if (!member.isAbsent()) {
                members.put(key.toString(), decoder.apply(member));
            }
        }
        return members;
    }

    <T> List<T> elements(Function<Json, T> decoder) {
        List<?> elements = as(List.class, "an array");
        return elements.stream()
                .map(element -> decoder.apply(new Json("an element of " + name, element)))
                .toList();
    }

    String text() {
        return as(String.class, "a string or a number");
    }

    int integer() {
        return Integer.parseInt(text());
    }

    private <T> T as(Class<T> type, String shape) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException(name + (value == null ? " is missing" : " is not " + shape));
        }
        return type.cast(value);
    }

    /** Encodes an object from alternating keys and values: maps, lists, strings, integers and nulls. */
    static byte[] object(@Nullable Object... keysAndValues) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            out.writeStartObject();
            for (int i = 0; i < keysAndValues.length; i += 2) {
                if (keysAndValues[i + 1] != OMITTED) {
                    out.writeFieldName(String.valueOf(keysAndValues[i]));
                    write(out, keysAndValues[i + 1]);
                }
            }
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                out.writeFieldName(member.getKey().toString());
                write(out, member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> elements) {
            out.writeStartArray();
            for (Object element : elements) {
                write(out, element);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }
}
