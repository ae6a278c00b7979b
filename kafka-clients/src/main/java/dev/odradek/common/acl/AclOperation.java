package dev.odradek.common.acl;

import dev.odradek.common.internals.EnumCodes;

/** What an ACL allows or denies. The order is that of the protocol's codes. */
public enum AclOperation {
    UNKNOWN,
    /** Only in a filter. */
    ANY,
    ALL,
    READ,
    WRITE,
    CREATE,
    DELETE,
    ALTER,
    DESCRIBE,
    CLUSTER_ACTION,
    DESCRIBE_CONFIGS,
    ALTER_CONFIGS,
    IDEMPOTENT_WRITE,
    CREATE_TOKENS,
    DESCRIBE_TOKENS;

    /** UNKNOWN for any other code. */
    public static AclOperation fromCode(byte code) {
        return EnumCodes.byCode(values(), code);
    }

    /** UNKNOWN for any other name. */
    public static AclOperation fromString(String name) {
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
