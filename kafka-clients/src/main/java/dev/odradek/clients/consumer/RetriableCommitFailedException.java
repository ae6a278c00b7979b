package dev.odradek.clients.consumer;

import dev.odradek.common.errors.RetriableException;

/** A {@code commitAsync} failed for a passing reason. It is not tried again, as that could overwrite a later commit. */
public class RetriableCommitFailedException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public RetriableCommitFailedException(String message) {
        super(message);
    }

    public RetriableCommitFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    public RetriableCommitFailedException(Throwable cause) {
        this("The commit failed, and a later one may succeed: " + cause.getMessage(), cause);
    }
}
