package dev.odradek.common;

/** The kinds of election that an operator can ask for. */
public enum ElectionType {
    /** Gives the leadership to the partition's first replica, if that is in sync. */
    PREFERRED((byte) 0),

    /** Gives a partition without a leader to a running replica, even one that lacks acknowledged records. */
    UNCLEAN((byte) 1);

    public final byte value;

    ElectionType(byte value) {
        this.value = value;
    }

    public static ElectionType valueOf(byte value) {
        for (ElectionType type : values()) {
            if (type.value == value) {
                return type;
            }
        }
        throw new IllegalArgumentException("There is no election type " + value + ".");
    }
}
