package dev.odradek.common.acl;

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

    @SuppressWarnings("EnumOrdinal")
    public byte code() {
        return (byte) ordinal();
    }
}
