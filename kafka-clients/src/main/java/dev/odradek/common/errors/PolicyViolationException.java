package dev.odradek.common.errors;

/** A policy of the cluster forbids the request. */
public class PolicyViolationException extends ApiException {
    private static final long serialVersionUID = 1L;

    public PolicyViolationException(String message) {
        super(message);
    }
}
