package dev.odradek.common.errors;

/** A batch fails its checksum or is malformed. */
public class CorruptRecordException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public CorruptRecordException(String message) {
        super(message);
    }
}
