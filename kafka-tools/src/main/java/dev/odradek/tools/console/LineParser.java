package dev.odradek.tools.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.header.Header;
import dev.odradek.common.header.internals.RecordHeader;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.Settings;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a line of the form {@code [h1:v1,h2:v2 TAB] [key TAB] value} into a record, byte for byte. */
public final class LineParser {
    public static final SettingTable PROPERTIES = new SettingTable();

    private static final Setting<Boolean> PARSE_KEY =
            PROPERTIES.ofBoolean("parse.key").byDefault(false).help("A key comes before the value.");
    private static final Setting<String> KEY_SEPARATOR = separator("key.separator", "\t", "Ends the key.");
    private static final Setting<Boolean> PARSE_HEADERS =
            PROPERTIES.ofBoolean("parse.headers").byDefault(false).help("Headers come first on the line.");
    private static final Setting<String> HEADERS_DELIMITER = separator("headers.delimiter", "\t", "Ends the headers.");
    private static final Setting<String> HEADERS_SEPARATOR =
            separator("headers.separator", ",", "Stands between two headers.");
    private static final Setting<String> HEADERS_KEY_SEPARATOR =
            separator("headers.key.separator", ":", "Stands between the name and the value of a header.");
    private static final Setting<String> NULL_MARKER =
            PROPERTIES.ofExactString("null.marker").help("A key, value or header value with this text is null.");
    private static final Setting<Boolean> IGNORE_ERROR = PROPERTIES
            .ofBoolean("ignore.error")
            .byDefault(false)
            .help("Send a line that lacks a separator, without that part.");

    private static final int QUOTED_BYTES = 80;

    private final String topic;
    private final boolean parseKey;
    private final boolean parseHeaders;
    private final boolean ignoreError;
    private final byte[] keySeparator;
    private final byte[] headersDelimiter;
    private final byte[] headersSeparator;
    private final byte[] headersKeySeparator;
    private final byte @Nullable [] nullMarker;

    public LineParser(String topic, Settings properties) {
        this.topic = topic;
        parseKey = properties.get(PARSE_KEY);
        parseHeaders = properties.get(PARSE_HEADERS);
        ignoreError = properties.get(IGNORE_ERROR);
        keySeparator = properties.get(KEY_SEPARATOR).getBytes(UTF_8);
        headersDelimiter = properties.get(HEADERS_DELIMITER).getBytes(UTF_8);
        headersSeparator = properties.get(HEADERS_SEPARATOR).getBytes(UTF_8);
        headersKeySeparator = properties.get(HEADERS_KEY_SEPARATOR).getBytes(UTF_8);
        nullMarker =
                properties.find(NULL_MARKER).map(text -> text.getBytes(UTF_8)).orElse(null);
        if (parseKey) {
            requireDistinct(properties, List.of(KEY_SEPARATOR, NULL_MARKER));
        }
        if (parseHeaders) {
            requireDistinct(
                    properties, List.of(HEADERS_DELIMITER, HEADERS_SEPARATOR, HEADERS_KEY_SEPARATOR, NULL_MARKER));
        }
    }

    public boolean findsKeys() {
        return parseKey;
    }

    public ProducerRecord<byte[], byte[]> parse(byte[] line, long lineNumber) {
        int start = 0;
        List<Header> headers = null;
        if (parseHeaders) {
            int end = endOfPart(line, start, headersDelimiter, "headers delimiter", lineNumber);
            if (end >= 0) {
                headers = headers(field(line, start, end), lineNumber);
                start = end + headersDelimiter.length;
            }
        }
        byte[] key = null;
        if (parseKey) {
            int end = endOfPart(line, start, keySeparator, "key separator", lineNumber);
            if (end >= 0) {
                key = field(line, start, end);
                start = end + keySeparator.length;
            }
        }
        return new ProducerRecord<>(topic, null, key, field(line, start, line.length), headers);
    }

    private List<Header> headers(byte @Nullable [] text, long lineNumber) {
        List<Header> headers = new ArrayList<>();
        for (int start = 0; text != null && start < text.length; ) {
            int separator = indexOf(text, start, headersSeparator);
            int end = separator < 0 ? text.length : separator;
            headers.add(header(Arrays.copyOfRange(text, start, end), lineNumber));
            start = end + headersSeparator.length;
        }
        return headers;
    }

    private Header header(byte[] pair, long lineNumber) {
        int end = endOfPart(pair, 0, headersKeySeparator, "header key separator", lineNumber);
        byte[] name = field(pair, 0, end < 0 ? pair.length : end);
        if (name == null) {
            throw new ToolException("The name of a header on line number " + lineNumber + " is the null marker.");
        }
        return new RecordHeader(
                new String(name, UTF_8), end < 0 ? null : field(pair, end + headersKeySeparator.length, pair.length));
    }

    /** Where the separator starts, or -1 if it is missing and that is allowed. */
    private int endOfPart(byte[] text, int start, byte[] separator, String separatorName, long lineNumber) {
        int end = indexOf(text, start, separator);
        if (end < 0 && !ignoreError) {
            String quoted = new String(text, 0, Math.min(text.length, QUOTED_BYTES), UTF_8);
            throw new ToolException("No " + separatorName + " found on line number " + lineNumber + ": '" + quoted
                    + "'. Sending stopped there; --property ignore.error=true lets such lines through.");
        }
        return end;
    }

    private byte @Nullable [] field(byte[] text, int start, int end) {
        byte[] field = end - start == text.length ? text : Arrays.copyOfRange(text, start, end);
        return Arrays.equals(field, nullMarker) ? null : field;
    }

    private static int indexOf(byte[] text, int start, byte[] wanted) {
        for (int at = start; at + wanted.length <= text.length; at++) {
            if (text[at] == wanted[0] && Arrays.equals(text, at, at + wanted.length, wanted, 0, wanted.length)) {
                return at;
            }
        }
        return -1;
    }

    private static void requireDistinct(Settings properties, List<Setting<String>> keys) {
        if (keys.stream().map(properties::find).distinct().count() < keys.size()) {
            throw new ToolException("The properties " + keys + " must differ from each other.");
        }
    }

    private static Setting<String> separator(String name, String byDefault, String help) {
        return PROPERTIES
                .ofExactString(name)
                .byDefault(byDefault)
                .allowing("at least one character", text -> !text.isEmpty())
                .help(help);
    }
}
