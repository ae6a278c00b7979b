package dev.odradek.tools.reassign;

import java.util.Collection;
import java.util.stream.Collectors;

/** Lists and plurals, as Kafka's reassignment tool prints them. */
public final class Wording {
    private Wording() {}

    public static String joined(Collection<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    public static String plural(String noun, int count) {
        return count == 1 ? noun : noun + "s";
    }

    public static String counted(int count, String noun) {
        return count + " " + plural(noun, count);
    }
}
