package dev.odradek.common.record;

/** Whose clock a record's timestamp comes from. */
public enum TimestampType {
    NO_TIMESTAMP_TYPE("NoTimestampType"),
    CREATE_TIME("CreateTime"),
    LOG_APPEND_TIME("LogAppendTime");

    private final String title;

    TimestampType(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
