package dev.odradek.common;

/** Whether a reader sees the records of open and aborted transactions. */
public enum IsolationLevel {
    READ_UNCOMMITTED(0),
    READ_COMMITTED(1);

    private final byte id;

    IsolationLevel(int id) {
        this.id = (byte) id;
    }

    public byte id() {
        return id;
    }
}
