package dev.odradek.server.metadata;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for a topic's name, which becomes a znode and a directory. */
public final class TopicNames {
    public static final String CONSUMER_OFFSETS = "__consumer_offsets";
    public static final String TRANSACTION_STATE = "__transaction_state";

    private static final int MAX_LENGTH = 249;
    private static final Pattern LEGAL = Pattern.compile("[a-zA-Z0-9._-]+");

    private TopicNames() {}

    public static boolean isInternal(String name) {
        return name.equals(CONSUMER_OFFSETS) || name.equals(TRANSACTION_STATE);
    }

    /** A sentence on why no topic can have this name, or null if one can. */
    public static @Nullable String problemWith(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            return "A topic name cannot be empty, '.' or '..'.";
        }
        if (name.length() > MAX_LENGTH) {
            return "A topic name can have at most " + MAX_LENGTH + " characters; this one has " + name.length() + ".";
        }
        if (!LEGAL.matcher(name).matches()) {
            return "Topic name '" + name + "' is invalid: use only ASCII letters, digits, '.', '_' and '-'.";
        }
        return null;
    }
}
