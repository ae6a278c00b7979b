package dev.odradek.common.serialization;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.errors.SerializationException;
import dev.odradek.config.NamedClasses;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ListSerializer} wrote. */
public class ListDeserializer<T> implements Deserializer<List<T>> {
    private Class<?> listClass = ArrayList.class;
    private @Nullable Deserializer<T> inner;

    /** For {@code default.list.value.serde.inner} and {@code .type}, or those for keys, to name the classes. */
    public ListDeserializer() {}

    public <L extends List<T>> ListDeserializer(Class<L> listClass, Deserializer<T> inner) {
        this.listClass = listClass;
        this.inner = inner;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        if (inner == null) {
            listClass = ListFormat.create(configs, isKey, "type", List.class).getClass();
            inner = ListFormat.<T>innerSerde(configs, isKey).deserializer();
        }
        inner.configure(configs, isKey);
    }

    public Deserializer<T> innerDeserializer() {
        return requireNonNull(inner, "configure has not been called");
    }

    @Override
    public @Nullable List<T> deserialize(String topic, byte @Nullable [] data) {
        try {
            return data == null ? null : read(topic, ByteBuffer.wrap(data));
        } catch (BufferUnderflowException e) {
            throw new SerializationException("The bytes end before the list does", e);
        }
    }

    private List<T> read(String topic, ByteBuffer in) {
        Integer itemBytes = readItemBytes(in.get());
        Set<Integer> nulls = new HashSet<>();
        for (int left = itemBytes == null ? 0 : in.getInt(); left > 0; left--) {
            nulls.add(in.getInt());
        }
        List<T> items = newList();
        int size = in.getInt();
        for (int i = 0; i < size; i++) {
            int length = itemBytes == null ? in.getInt() : nulls.contains(i) ? ListFormat.NULL_LENGTH : itemBytes;
            items.add(
                    length == ListFormat.NULL_LENGTH
                            ? null
                            : innerDeserializer().deserialize(topic, take(in, length)));
        }
        return items;
    }

    private @Nullable Integer readItemBytes(byte layout) {
        if (layout == ListFormat.VARIABLE_SIZE) {
            return null;
        }
        Integer itemBytes = ListFormat.itemBytes(innerDeserializer());
        if (layout != ListFormat.FIXED_SIZE || itemBytes == null) {
            throw new SerializationException("These bytes are no list for "
                    + innerDeserializer().getClass().getName());
        }
        return itemBytes;
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    @SuppressWarnings("unchecked") // The list is empty.
    private List<T> newList() {
        return NamedClasses.instantiate("the class of the list", listClass, List.class);
    }

    @Override
    public void close() {
        if (inner != null) {
            inner.close();
        }
    }
}
