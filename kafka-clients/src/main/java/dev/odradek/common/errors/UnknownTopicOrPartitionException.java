package dev.odradek.common.errors;

/** The topic or partition does not exist, as far as the broker knows. */
public class UnknownTopicOrPartitionException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public UnknownTopicOrPartitionException(String message) {
        super(message);
    }
}
