package dev.odradek.common.serialization;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.utils.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** The built-in {@link Serde}s. Each has a class of its own, so that a setting can name it. */
public final class Serdes {
    private static final Map<Class<?>, Supplier<Serde<?>>> BY_TYPE = Map.ofEntries(
            Map.entry(String.class, Serdes::String),
            Map.entry(Short.class, Serdes::Short),
            Map.entry(Integer.class, Serdes::Integer),
            Map.entry(Long.class, Serdes::Long),
            Map.entry(Float.class, Serdes::Float),
            Map.entry(Double.class, Serdes::Double),
            Map.entry(Boolean.class, Serdes::Boolean),
            Map.entry(byte[].class, Serdes::ByteArray),
            Map.entry(ByteBuffer.class, Serdes::ByteBuffer),
            Map.entry(Bytes.class, Serdes::Bytes),
            Map.entry(UUID.class, Serdes::UUID),
            Map.entry(Void.class, Serdes::Void));

    private Serdes() {}

    /** Any serializer with any deserializer. */
    public static class WrapperSerde<T> implements Serde<T> {
        private final Serializer<T> serializer;
        private final Deserializer<T> deserializer;

        public WrapperSerde(Serializer<T> serializer, Deserializer<T> deserializer) {
            this.serializer = requireNonNull(serializer);
            this.deserializer = requireNonNull(deserializer);
        }

        @Override
        public void configure(Map<String, ?> configs, boolean isKey) {
            serializer.configure(configs, isKey);
            deserializer.configure(configs, isKey);
        }

        @Override
        public Serializer<T> serializer() {
            return serializer;
        }

        @Override
        public Deserializer<T> deserializer() {
            return deserializer;
        }

        @Override
        public void close() {
            serializer.close();
            deserializer.close();
        }
    }

    public static final class StringSerde extends WrapperSerde<String> {
        public StringSerde() {
            super(new StringSerializer(), new StringDeserializer());
        }
    }

    public static final class ShortSerde extends WrapperSerde<Short> {
        public ShortSerde() {
            super(new ShortSerializer(), new ShortDeserializer());
        }
    }

    public static final class IntegerSerde extends WrapperSerde<Integer> {
        public IntegerSerde() {
            super(new IntegerSerializer(), new IntegerDeserializer());
        }
    }

    public static final class LongSerde extends WrapperSerde<Long> {
        public LongSerde() {
            super(new LongSerializer(), new LongDeserializer());
        }
    }

    public static final class FloatSerde extends WrapperSerde<Float> {
        public FloatSerde() {
            super(new FloatSerializer(), new FloatDeserializer());
        }
    }

    public static final class DoubleSerde extends WrapperSerde<Double> {
        public DoubleSerde() {
            super(new DoubleSerializer(), new DoubleDeserializer());
        }
    }

    public static final class BooleanSerde extends WrapperSerde<Boolean> {
        public BooleanSerde() {
            super(new BooleanSerializer(), new BooleanDeserializer());
        }
    }

    public static final class ByteArraySerde extends WrapperSerde<byte[]> {
        public ByteArraySerde() {
            super(new ByteArraySerializer(), new ByteArrayDeserializer());
        }
    }

    public static final class ByteBufferSerde extends WrapperSerde<ByteBuffer> {
        public ByteBufferSerde() {
            super(new ByteBufferSerializer(), new ByteBufferDeserializer());
        }
    }

    public static final class BytesSerde extends WrapperSerde<Bytes> {
        public BytesSerde() {
            super(new BytesSerializer(), new BytesDeserializer());
        }
    }

    public static final class UUIDSerde extends WrapperSerde<UUID> {
        public UUIDSerde() {
            super(new UUIDSerializer(), new UUIDDeserializer());
        }
    }

    public static final class VoidSerde extends WrapperSerde<Void> {
        public VoidSerde() {
            super(new VoidSerializer(), new VoidDeserializer());
        }
    }

    public static final class ListSerde<T> extends WrapperSerde<List<T>> {
        public ListSerde() {
            super(new ListSerializer<>(), new ListDeserializer<>());
        }

        public <L extends List<T>> ListSerde(Class<L> listClass, Serde<T> items) {
            super(new ListSerializer<>(items.serializer()), new ListDeserializer<>(listClass, items.deserializer()));
        }
    }

    public static <T> Serde<T> serdeFrom(Serializer<T> serializer, Deserializer<T> deserializer) {
        return new WrapperSerde<>(serializer, deserializer);
    }

    @SuppressWarnings("unchecked") // The table pairs each type with its serde.
    public static <T> Serde<T> serdeFrom(Class<T> type) {
        Supplier<Serde<?>> serde = BY_TYPE.get(type);
        if (serde == null) {
            throw new IllegalArgumentException("There is no built-in serde for " + type.getName());
        }
        return (Serde<T>) serde.get();
    }

    public static Serde<String> String() {
        return new StringSerde();
    }

    public static Serde<Short> Short() {
        return new ShortSerde();
    }

    public static Serde<Integer> Integer() {
        return new IntegerSerde();
    }

    public static Serde<Long> Long() {
        return new LongSerde();
    }

    public static Serde<Float> Float() {
        return new FloatSerde();
    }

    public static Serde<Double> Double() {
        return new DoubleSerde();
    }

    public static Serde<Boolean> Boolean() {
        return new BooleanSerde();
    }

    public static Serde<byte[]> ByteArray() {
        return new ByteArraySerde();
    }

    public static Serde<ByteBuffer> ByteBuffer() {
        return new ByteBufferSerde();
    }

    public static Serde<Bytes> Bytes() {
        return new BytesSerde();
    }

    public static Serde<UUID> UUID() {
        return new UUIDSerde();
    }

    public static Serde<Void> Void() {
        return new VoidSerde();
    }

    public static <L extends List<T>, T> Serde<List<T>> ListSerde(Class<L> listClass, Serde<T> items) {
        return new ListSerde<>(listClass, items);
    }
}
