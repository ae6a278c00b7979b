package dev.odradek.common.errors;

/** The replication factor is below one or above the number of brokers. */
public class InvalidReplicationFactorException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidReplicationFactorException(String message) {
        super(message);
    }
}
