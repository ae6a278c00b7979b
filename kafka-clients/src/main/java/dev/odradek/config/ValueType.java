package dev.odradek.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The kinds of value that a setting can hold, and how each is read from text or from a typed object. */
public enum ValueType {
    BOOLEAN(1, "true or false"),
    STRING(2, "text"),
    /** Text whose surrounding spaces count, such as a separator. */
    EXACT_STRING(2, "text"),
    INT(3, "a whole number that fits in 32 bits"),
    SHORT(4, "a whole number that fits in 16 bits"),
    LONG(5, "a whole number that fits in 64 bits"),
    DOUBLE(6, "a number"),
    LIST(7, "a comma-separated list"),
    /** Text that is never shown. */
    PASSWORD(9, "text");

    private final int wireId;
    private final String expectation;

    ValueType(int wireId, String expectation) {
        this.wireId = wireId;
        this.expectation = expectation;
    }

    /** The number that stands for this type in DescribeConfigs. */
    public int wireId() {
        return wireId;
    }

    /** The text that reads back as {@code value}. */
    public static String format(Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(ValueType::format).collect(Collectors.joining(","));
        }
        return value instanceof Class<?> type ? type.getName() : value.toString();
    }

    /** Throws IllegalArgumentException, saying what was expected, if {@code given} is not of this type. */
    Object read(Object given) {
        String text = format(given).strip();
        try {
            return switch (this) {
                case BOOLEAN -> readBoolean(text);
                case STRING, PASSWORD -> text;
                case EXACT_STRING -> format(given);
                case INT -> Integer.valueOf(text);
                case SHORT -> Integer.valueOf(Short.parseShort(text));
                case LONG -> Long.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case LIST -> readList(text);
            };
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected " + expectation, e);
        }
    }

    /** The items of a comma-separated list, without their surrounding spaces and without empty ones. */
    public static List<String> readList(String text) {
        List<String> items = new ArrayList<>(Arrays.asList(text.split(",")));
        items.replaceAll(String::strip);
        items.removeIf(String::isEmpty);
        return List.copyOf(items);
    }

    private static Boolean readBoolean(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return Boolean.valueOf(text);
    }
}
