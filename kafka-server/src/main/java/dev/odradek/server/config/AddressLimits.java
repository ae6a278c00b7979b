package dev.odradek.server.config;

import dev.odradek.config.ValueType;
import java.util.HashMap;
import java.util.Map;

/** Reads max.connections.per.ip.overrides. */
public final class AddressLimits {
    private AddressLimits() {}

    /** By host name or address. Throws IllegalArgumentException with the problem. */
    public static Map<String, Integer> parse(String text) {
        Map<String, Integer> limits = new HashMap<>();
        for (String item : ValueType.readList(text)) {
            int colon = item.lastIndexOf(':');
            String count = item.substring(colon + 1).strip();
            if (colon <= 0 || !count.matches("\\d{1,9}")) {
                throw new IllegalArgumentException("expected HOST:COUNT, not " + item);
            }
            limits.put(item.substring(0, colon).strip(), Integer.valueOf(count));
        }
        return limits;
    }

    static String checked(String text) {
        parse(text);
        return text;
    }
}
