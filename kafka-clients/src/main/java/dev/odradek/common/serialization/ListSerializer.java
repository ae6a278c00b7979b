package dev.odradek.common.serialization;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a list, with another serializer for its items. */
public class ListSerializer<T> implements Serializer<List<T>> {
    private @Nullable Serializer<T> inner;

    /** For {@code default.list.key.serde.inner} or {@code default.list.value.serde.inner} to name the items' serde. */
    public ListSerializer() {}

    public ListSerializer(Serializer<T> inner) {
        this.inner = inner;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        if (inner == null) {
            inner = ListFormat.<T>innerSerde(configs, isKey).serializer();
        }
        inner.configure(configs, isKey);
    }

    public Serializer<T> getInnerSerializer() {
        return requireNonNull(inner, "configure has not been called");
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable List<T> data) {
        if (data == null) {
            return null;
        }
        boolean fixedSize = ListFormat.itemBytes(getInnerSerializer()) != null;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(fixedSize ? ListFormat.FIXED_SIZE : ListFormat.VARIABLE_SIZE);
        if (fixedSize) {
            writeNullIndexes(out, data);
        }
        writeInt(out, data.size());
        for (T item : data) {
            byte[] bytes = item == null ? null : getInnerSerializer().serialize(topic, item);
            if (!fixedSize) {
                writeInt(out, bytes == null ? ListFormat.NULL_LENGTH : bytes.length);
            }
            if (bytes != null) {
                out.writeBytes(bytes);
            }
        }
        return out.toByteArray();
    }

    private static void writeNullIndexes(ByteArrayOutputStream out, List<?> items) {
        writeInt(out, Collections.frequency(items, null));
        int index = 0;
        for (Object item : items) {
            if (item == null) {
                writeInt(out, index);
            }
            index++;
        }
    }

    private static void writeInt(ByteArrayOutputStream out, int value) {
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    }

    @Override
    public void close() {
        if (inner != null) {
            inner.close();
        }
    }
}
