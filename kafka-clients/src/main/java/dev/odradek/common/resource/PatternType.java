package dev.odradek.common.resource;

import dev.odradek.common.internals.EnumCodes;

/** How the name in an ACL is compared with a resource's. The order is that of the protocol's codes. */
public enum PatternType {
    UNKNOWN,
    /** Only in a filter: patterns of either type that have exactly the filter's name. */
    ANY,
    /** Only in a filter: every pattern that applies to the resource of that name, wildcard and prefixes included. */
    MATCH,
    LITERAL,
    PREFIXED;

    /** Whether an ACL can have it. */
    public boolean isSpecific() {
        return this == LITERAL || this == PREFIXED;
    }

    /** UNKNOWN for any other code. */
    public static PatternType fromCode(byte code) {
        return EnumCodes.byCode(values(), code);
    }

    /** UNKNOWN for any other name. */
    public static PatternType fromString(String name) {
        return EnumCodes.byName(values(), name);
    }

    public boolean isUnknown() {
        return this == UNKNOWN;
    }

    @SuppressWarnings("EnumOrdinal")
    public byte code() {
        return (byte) ordinal();
    }
}
