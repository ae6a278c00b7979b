package dev.odradek.common.serialization;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.NamedClasses;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The two layouts of a list. All numbers are 32 bits.
 *
 * <pre>
 * 0, number of nulls, index of each null, size of the list, each item that is not null
 * 1, size of the list, each item behind its length, which is -1 for null
 * </pre>
 */
final class ListFormat {
    static final byte FIXED_SIZE = 0;
    static final byte VARIABLE_SIZE = 1;
    static final int NULL_LENGTH = -1;

    private static final int UUID_BYTES = 36;
    private static final Map<Class<?>, Integer> ITEM_BYTES = Map.ofEntries(
            Map.entry(ShortSerializer.class, Short.BYTES),
            Map.entry(ShortDeserializer.class, Short.BYTES),
            Map.entry(IntegerSerializer.class, Integer.BYTES),
            Map.entry(IntegerDeserializer.class, Integer.BYTES),
            Map.entry(FloatSerializer.class, Float.BYTES),
            Map.entry(FloatDeserializer.class, Float.BYTES),
            Map.entry(LongSerializer.class, Long.BYTES),
            Map.entry(LongDeserializer.class, Long.BYTES),
            Map.entry(DoubleSerializer.class, Double.BYTES),
            Map.entry(DoubleDeserializer.class, Double.BYTES),
            Map.entry(UUIDSerializer.class, UUID_BYTES),
            Map.entry(UUIDDeserializer.class, UUID_BYTES));

    private ListFormat() {}

    /** Null unless this serializer or deserializer is one of those whose items need no length. */
    static @Nullable Integer itemBytes(Object inner) {
        return ITEM_BYTES.get(inner.getClass());
    }

    /** The serde that {@code default.list.key.serde.inner}, or its twin for values, names. */
    @SuppressWarnings("unchecked") // A class name says nothing of the type that it serializes.
    static <T> Serde<T> innerSerde(Map<String, ?> configs, boolean isKey) {
        return create(configs, isKey, "inner", Serde.class);
    }

    static <T> T create(Map<String, ?> configs, boolean isKey, String suffix, Class<T> type) {
        String key = "default.list." + (isKey ? "key" : "value") + ".serde." + suffix;
        Object name = configs.get(key);
        if (name == null) {
            throw new ConfigException(key + " must be set to a class that implements " + type.getName());
        }
        return NamedClasses.instantiate(key, name, type);
    }
}
