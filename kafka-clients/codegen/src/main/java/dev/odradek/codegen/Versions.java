package dev.odradek.codegen;

/** An inclusive range of message versions, written {@code 3}, {@code 3+} or {@code 3-7}. */
record Versions(int first, int last) {
    static final Versions ALL = new Versions(0, Integer.MAX_VALUE);
    static final Versions NONE = new Versions(0, -1);

    static Versions parse(String text) {
        if (text.endsWith("+")) {
            return new Versions(Integer.parseInt(text.substring(0, text.length() - 1)), Integer.MAX_VALUE);
        }
        int dash = text.indexOf('-');
        int first = Integer.parseInt(dash < 0 ? text : text.substring(0, dash));
        int last = Integer.parseInt(text.substring(dash + 1));
        if (last < first) {
            throw new IllegalArgumentException("the versions " + text + " run backwards");
        }
        return new Versions(first, last);
    }

    /** A Java expression that holds when the variable {@code version} is in this range. */
    String condition() {
        if (equals(NONE) || equals(ALL)) {
            return String.valueOf(equals(ALL));
        }
        if (last == Integer.MAX_VALUE) {
            return "version >= " + first;
        }
        return first == 0 ? "version <= " + last : "version >= " + first + " && version <= " + last;
    }
}
