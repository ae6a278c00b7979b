package dev.odradek.common;

import dev.odradek.common.internals.EnumCodes;

/** Where a group is between rebalances. Only KRaft clusters report the last two. */
public enum ConsumerGroupState {
    UNKNOWN("Unknown"),
    PREPARING_REBALANCE("PreparingRebalance"),
    COMPLETING_REBALANCE("CompletingRebalance"),
    STABLE("Stable"),
    DEAD("Dead"),
    EMPTY("Empty"),
    ASSIGNING("Assigning"),
    RECONCILING("Reconciling");

    private final String text;

    ConsumerGroupState(String text) {
        this.text = text;
    }

    /** Ignores case, and gives {@link #UNKNOWN} for any other text. */
    public static ConsumerGroupState parse(String text) {
        return EnumCodes.byName(values(), text);
    }

    @Override
    public String toString() {
        return text;
    }
}
