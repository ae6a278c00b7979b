package dev.odradek.server.api.transaction;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;

/** Tells a fenced producer so in words that it knows. */
final class Fencing {
    private Fencing() {}

    static ErrorCode errorFor(ErrorCode error, ApiKey api, int version) {
        int firstVersionWithFenced = api == ApiKey.INIT_PRODUCER_ID ? 4 : 2;
        return error == ErrorCode.PRODUCER_FENCED && version < firstVersionWithFenced
                ? ErrorCode.INVALID_PRODUCER_EPOCH
                : error;
    }
}
