package dev.odradek.common.resource;

import dev.odradek.common.internals.EnumCodes;

/** What an ACL is about. The order is that of the protocol's codes. */
public enum ResourceType {
    UNKNOWN,
    /** Only in a filter. */
    ANY,
    TOPIC,
    GROUP,
    CLUSTER,
    TRANSACTIONAL_ID,
    DELEGATION_TOKEN,
    USER;

    /** UNKNOWN for any other code. */
    public static ResourceType fromCode(byte code) {
        return EnumCodes.byCode(values(), code);
    }

    /** UNKNOWN for any other name. */
    public static ResourceType fromString(String name) {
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
