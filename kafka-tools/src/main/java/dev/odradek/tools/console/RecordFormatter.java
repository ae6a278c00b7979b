package dev.odradek.tools.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.common.header.Header;
import dev.odradek.common.record.TimestampType;
import dev.odradek.common.serialization.Deserializer;
import dev.odradek.config.NamedClasses;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.Settings;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays a record out as a line. Without a deserializer, its bytes are copied as they are. */
public final class RecordFormatter {
    public static final SettingTable PROPERTIES = new SettingTable();

    private static final Setting<Boolean> PRINT_TIMESTAMP = column("timestamp", false);
    private static final Setting<Boolean> PRINT_PARTITION = column("partition", false);
    private static final Setting<Boolean> PRINT_OFFSET = column("offset", false);
    private static final Setting<Boolean> PRINT_HEADERS = column("headers", false);
    private static final Setting<Boolean> PRINT_KEY = column("key", false);
    private static final Setting<Boolean> PRINT_VALUE = column("value", true);
    private static final Setting<String> KEY_SEPARATOR = text("key.separator", "\t", "Stands between the columns.");
    private static final Setting<String> LINE_SEPARATOR = text("line.separator", "\n", "Follows each record.");
    private static final Setting<String> HEADERS_SEPARATOR =
            text("headers.separator", ",", "Stands between two headers.");
    private static final Setting<String> NULL_LITERAL = text("null.literal", "null", "Stands for a null.");
    private static final Setting<String> KEY_DESERIALIZER = deserializer("key");
    private static final Setting<String> VALUE_DESERIALIZER = deserializer("value");
    private static final Setting<String> HEADERS_DESERIALIZER = deserializer("headers");

    private interface Column {
        void write(ConsumerRecord<byte[], byte[]> record, ByteBuf out);
    }

    private final List<Column> columns = new ArrayList<>();
    private final byte[] columnSeparator;
    private final byte[] lineSeparator;
    private final byte[] headersSeparator;
    private final byte[] nullLiteral;

    public RecordFormatter(Map<String, String> given) {
        Settings properties = PROPERTIES.parse(given);
        columnSeparator = properties.get(KEY_SEPARATOR).getBytes(UTF_8);
        lineSeparator = properties.get(LINE_SEPARATOR).getBytes(UTF_8);
        headersSeparator = properties.get(HEADERS_SEPARATOR).getBytes(UTF_8);
        nullLiteral = properties.get(NULL_LITERAL).getBytes(UTF_8);
        Deserializer<?> keys = load(KEY_DESERIALIZER, given);
        Deserializer<?> values = load(VALUE_DESERIALIZER, given);
        Deserializer<?> headers = load(HEADERS_DESERIALIZER, given);

        addIf(properties.get(PRINT_TIMESTAMP), (record, out) -> write(timestamp(record), out));
        addIf(properties.get(PRINT_PARTITION), (record, out) -> write("Partition:" + record.partition(), out));
        addIf(properties.get(PRINT_OFFSET), (record, out) -> write("Offset:" + record.offset(), out));
        addIf(properties.get(PRINT_HEADERS), (record, out) -> writeHeaders(record, headers, out));
        addIf(properties.get(PRINT_KEY), (record, out) -> writeField(record.topic(), record.key(), keys, out));
        addIf(properties.get(PRINT_VALUE), (record, out) -> writeField(record.topic(), record.value(), values, out));
    }

    /** The keys that are not meant for a deserializer, which takes any under its own prefix. */
    public static Set<String> ownKeys(Map<String, String> given) {
        return given.keySet().stream()
                .filter(key -> !key.contains(".deserializer."))
                .collect(Collectors.toSet());
    }

    /** If a deserializer throws, part of the line may have been written. */
    void format(ConsumerRecord<byte[], byte[]> record, ByteBuf out) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).write(record, out);
            out.writeBytes(i == columns.size() - 1 ? lineSeparator : columnSeparator);
        }
    }

    private void addIf(boolean wanted, Column column) {
        if (wanted) {
            columns.add(column);
        }
    }

    private void writeHeaders(
            ConsumerRecord<byte[], byte[]> record, @Nullable Deserializer<?> deserializer, ByteBuf out) {
        Header[] headers = record.headers().toArray();
        if (headers.length == 0) {
            write("NO_HEADERS", out);
        }
        for (int i = 0; i < headers.length; i++) {
            if (i > 0) {
                out.writeBytes(headersSeparator);
            }
            write(headers[i].key() + ":", out);
            writeField(record.topic(), headers[i].value(), deserializer, out);
        }
    }

    private void writeField(
            String topic, byte @Nullable [] field, @Nullable Deserializer<?> deserializer, ByteBuf out) {
        Object shown = field == null || deserializer == null ? field : deserializer.deserialize(topic, field);
        if (shown == null) {
            out.writeBytes(nullLiteral);
        } else if (shown instanceof byte[] bytes) {
            out.writeBytes(bytes);
        } else {
            write(shown.toString(), out);
        }
    }

    private static String timestamp(ConsumerRecord<byte[], byte[]> record) {
        return record.timestampType() == TimestampType.NO_TIMESTAMP_TYPE
                ? "NO_TIMESTAMP"
                : record.timestampType() + ":" + record.timestamp();
    }

    private static void write(String text, ByteBuf out) {
        out.writeCharSequence(text, UTF_8);
    }

    private static @Nullable Deserializer<?> load(Setting<String> key, Map<String, String> given) {
        String typed = given.get(key.name());
        if (typed == null) {
            return null;
        }
        String name = typed.contains(".") ? typed : Deserializer.class.getPackageName() + "." + typed.strip();
        Deserializer<?> deserializer = NamedClasses.instantiate(key.name(), name, Deserializer.class);
        String prefix = key.name() + ".";
        Map<String, String> settings = new HashMap<>();
        given.forEach((property, value) -> {
            if (property.startsWith(prefix)) {
                settings.put(property.substring(prefix.length()), value);
            }
        });
        deserializer.configure(settings, key.equals(KEY_DESERIALIZER));
        return deserializer;
    }

    private static Setting<Boolean> column(String name, boolean byDefault) {
        return PROPERTIES.ofBoolean("print." + name).byDefault(byDefault).help("Print the " + name + ".");
    }

    private static Setting<String> text(String name, String byDefault, String help) {
        return PROPERTIES.ofExactString(name).byDefault(byDefault).help(help);
    }

    private static Setting<String> deserializer(String part) {
        return PROPERTIES
                .ofString(part + ".deserializer")
                .help("The class that turns the " + part + " into text, such as LongDeserializer.");
    }
}
