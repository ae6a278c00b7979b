package dev.odradek.tests.protocol;

import dev.odradek.protocol.ErrorCode;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.record.BaseRecords;
import org.apache.kafka.common.record.MemoryRecords;

/** Fills Apache's message classes at random. Their own schemas say which fields a version has; the rest stay default. */
final class RandomApacheMessages {
    private static final int[] CHARACTERS = "az09-_. \0é漢😀".codePoints().toArray();
    private static final List<ErrorCode> ERRORS = List.of(ErrorCode.values());
    private static final int UNKNOWN_TAG = 20_000;

    private final Random random;
    private final int version;
    private final boolean withUnknownTags;

    /** One seed gives the same known fields with and without unknown tags. */
    RandomApacheMessages(long seed, int version, boolean withUnknownTags) {
        this.random = new Random(seed);
        this.version = version;
        this.withUnknownTags = withUnknownTags;
    }

    Message next(Class<?> type) throws ReflectiveOperationException {
        Message message = (Message) type.getConstructor().newInstance();
        Schema schema = ((Schema[]) type.getField("SCHEMAS").get(null))[version];
        for (BoundField bound : schema.fields()) {
            if (bound.def.type instanceof TaggedFields tagged) {
                fillTagged(message, tagged);
            } else {
                fill(message, bound.def.name, bound.def.type.isNullable());
            }
        }
        return message;
    }

    private void fillTagged(Message message, TaggedFields tagged) throws ReflectiveOperationException {
        for (Object declared :
                ((Map<?, ?>) MessageFields.of(tagged).get("fields").get(tagged)).values()) {
            var field = (org.apache.kafka.common.protocol.types.Field) declared;
            if (random.nextBoolean()) {
                fill(message, field.name, field.type.isNullable());
            }
        }
        RawTaggedField unknown = new RawTaggedField(UNKNOWN_TAG + random.nextInt(100), bytes());
        if (withUnknownTags) {
            message.unknownTaggedFields().add(unknown);
        }
    }

    private void fill(Message message, String snakeCaseName, boolean nullable) throws ReflectiveOperationException {
        Field field = MessageFields.of(message).get(MessageFields.key(snakeCaseName));
        if (nullable && random.nextInt(4) == 0) {
            field.set(message, null);
        } else if (snakeCaseName.endsWith("error_code")) {
            field.set(message, (short) ERRORS.get(random.nextInt(ERRORS.size())).code());
        } else {
            field.set(message, value(field.getGenericType()));
        }
    }

    private Object value(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType list) {
            return addElements(new ArrayList<>(), list);
        }
        Class<?> plain = (Class<?>) type;
        if (Collection.class.isAssignableFrom(plain)) {
            @SuppressWarnings("unchecked")
            Collection<Object> keyed =
                    (Collection<Object>) plain.getConstructor().newInstance();
            return addElements(keyed, (ParameterizedType) plain.getGenericSuperclass());
        }
        return Message.class.isAssignableFrom(plain) ? next(plain) : scalar(plain);
    }

    private Collection<Object> addElements(Collection<Object> target, ParameterizedType type)
            throws ReflectiveOperationException {
        for (int left = random.nextInt(4); left > 0; left--) {
            target.add(value(type.getActualTypeArguments()[0]));
        }
        return target;
    }

    private Object scalar(Class<?> type) {
        if (type == boolean.class) {
            return random.nextBoolean();
        } else if (type == byte.class) {
            return (byte) number();
        } else if (type == short.class) {
            return (short) number();
        } else if (type == int.class || type == Integer.class) {
            return (int) number();
        } else if (type == long.class || type == Long.class) {
            return number();
        } else if (type == double.class) {
            return number() / 8.0;
        } else if (type == Uuid.class) {
            return new Uuid(number(), number());
        } else if (type == String.class) {
            return text();
        } else if (type == byte[].class) {
            return bytes();
        } else if (type == ByteBuffer.class) {
            return ByteBuffer.wrap(bytes());
        } else if (type == BaseRecords.class) {
            return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes()));
        }
        throw new AssertionError("no random value for " + type);
    }

    /** Often a usual default, at which a tagged field is left out. */
    private long number() {
        return random.nextInt(4) == 0 ? -random.nextInt(2) : random.nextLong();
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int left = length(); left > 0; left--) {
            text.appendCodePoint(CHARACTERS[random.nextInt(CHARACTERS.length)]);
        }
        return text.toString();
    }

    private byte[] bytes() {
        byte[] bytes = new byte[length()];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Sometimes on either side of the length at which a varint takes a second byte. */
    private int length() {
        return random.nextInt(10) == 0 ? 125 + random.nextInt(5) : random.nextInt(6);
    }
}
