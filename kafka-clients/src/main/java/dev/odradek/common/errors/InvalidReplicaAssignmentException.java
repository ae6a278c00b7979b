package dev.odradek.common.errors;

/** The given placement of replicas is not acceptable. */
public class InvalidReplicaAssignmentException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidReplicaAssignmentException(String message) {
        super(message);
    }
}
