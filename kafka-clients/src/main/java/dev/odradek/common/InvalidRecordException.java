package dev.odradek.common;

import dev.odradek.common.errors.ApiException;

/** The broker refused a record, such as one without a key for a compacted topic. */
public class InvalidRecordException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidRecordException(String message) {
        super(message);
    }
}
