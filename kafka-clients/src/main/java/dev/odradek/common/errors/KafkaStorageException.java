package dev.odradek.common.errors;

/** A broker's disk has failed or is full. */
public class KafkaStorageException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public KafkaStorageException(String message) {
        super(message);
    }
}
