package dev.odradek.server.support;

import java.util.regex.Pattern;

/** Makes text that a client has chosen safe to log. */
public final class LogText {
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cntrl}");

    private LogText() {}

    /** A line break would let the client forge an entry. */
    public static String oneLine(String text) {
        return CONTROL_CHARACTER.matcher(text).replaceAll("?");
    }
}
