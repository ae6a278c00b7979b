package dev.odradek.common.resource;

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

    @SuppressWarnings("EnumOrdinal")
    public byte code() {
        return (byte) ordinal();
    }
}
