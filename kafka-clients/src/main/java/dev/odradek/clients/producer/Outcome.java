package dev.odradek.clients.producer;

import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ProduceResponse;
import org.jspecify.annotations.Nullable;

/** How a batch ended, or one try to send it. What is not known is -1. */
record Outcome(ErrorCode error, @Nullable KafkaException failure, long baseOffset, long logAppendTimeMs) {
    static final Outcome WRITTEN_SOMEWHERE = written(-1, -1);

    static Outcome written(long baseOffset, long logAppendTimeMs) {
        return new Outcome(ErrorCode.NONE, null, baseOffset, logAppendTimeMs);
    }

    /** For a failure that is not a broker's answer. */
    static Outcome failed(KafkaException failure) {
        return new Outcome(ErrorCode.UNKNOWN_SERVER_ERROR, failure, -1, -1);
    }

    static Outcome of(TopicPartition partition, ProduceResponse.Partition answer) {
        ErrorCode error = answer.errorCode();
        if (error == ErrorCode.NONE) {
            return written(answer.baseOffset(), answer.logAppendTimeMs());
        }
        if (error == ErrorCode.DUPLICATE_SEQUENCE_NUMBER) {
            return WRITTEN_SOMEWHERE;
        }
        String detail = answer.recordErrors().isEmpty()
                ? answer.errorMessage()
                : answer.recordErrors().get(0).batchIndexErrorMessage();
        return new Outcome(error, Errors.of(error, partition, detail), -1, -1);
    }

    boolean isTooLarge() {
        return error == ErrorCode.MESSAGE_TOO_LARGE || error == ErrorCode.RECORD_LIST_TOO_LARGE;
    }

    /** The broker does not have the batch, and misses one before it. */
    boolean isGap() {
        return error == ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER || error == ErrorCode.UNKNOWN_PRODUCER_ID;
    }
}
