package dev.odradek.common;

import dev.odradek.common.internals.EnumCodes;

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
        return EnumCodes.byName(values(), text);
    }

    @Override
    public String toString() {
        return text;
    }
}
