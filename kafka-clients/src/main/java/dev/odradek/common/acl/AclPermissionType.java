package dev.odradek.common.acl;

import dev.odradek.common.internals.EnumCodes;

/** Whether an ACL allows or denies. The order is that of the protocol's codes. */
public enum AclPermissionType {
    UNKNOWN,
    /** Only in a filter. */
    ANY,
    DENY,
    ALLOW;

    /** UNKNOWN for any other code. */
    public static AclPermissionType fromCode(byte code) {
        return EnumCodes.byCode(values(), code);
    }

    /** UNKNOWN for any other name. */
    public static AclPermissionType fromString(String name) {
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
