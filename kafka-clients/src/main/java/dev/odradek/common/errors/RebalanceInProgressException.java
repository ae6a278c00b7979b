package dev.odradek.common.errors;

/** The group is rebalancing; the next {@code poll} takes part in that. */
public class RebalanceInProgressException extends ApiException {
    private static final long serialVersionUID = 1L;

    public RebalanceInProgressException(String message) {
        super(message);
    }
}
