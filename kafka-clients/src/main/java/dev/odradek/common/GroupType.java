package dev.odradek.common;

import java.util.Arrays;

/** The protocol of a group's rebalances. All groups of a ZooKeeper cluster are classic. */
public enum GroupType {
    UNKNOWN("Unknown"),
    CONSUMER("Consumer"),
    CLASSIC("Classic");

    private final String text;

    GroupType(String text) {
        this.text = text;
    }

    /** Ignores case, and gives {@link #UNKNOWN} for any other text. */
    public static GroupType parse(String text) {
        return Arrays.stream(values())
                .filter(value -> value.text.equalsIgnoreCase(text))
                .findAny()
                .orElse(UNKNOWN);
    }

    @Override
    public String toString() {
        return text;
    }
}
