package dev.odradek.clients.internal;

import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.AuthenticationException;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.TopicAuthorizationException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Turns the protocol's error codes, and the failures of futures, into the exceptions that applications see. */
public final class Errors {
    private Errors() {}

    /** The broker's own message, {@code detail}, is preferred to ours about {@code subject}. */
    public static ApiException of(ErrorCode error, Object subject, @Nullable String detail) {
        if (error == ErrorCode.TOPIC_AUTHORIZATION_FAILED && subject instanceof TopicPartition partition) {
            return ofTopic(error, partition.topic(), detail);
        }
        return ErrorTable.exception(
                error, detail == null || detail.isBlank() ? subject + ": " + ErrorTable.meaning(error) : detail);
    }

    /** A denial names the topic, which a broker's message does not. */
    public static ApiException ofTopic(ErrorCode error, String topic, @Nullable String detail) {
        String subject = "Topic '" + topic + "'";
        return error == ErrorCode.TOPIC_AUTHORIZATION_FAILED
                ? new TopicAuthorizationException(subject + ": " + ErrorTable.meaning(error), Set.of(topic))
                : of(error, subject, detail);
    }

    /** For a coordinator's answer about a partition, whose other errors are about the group or the transaction. */
    public static void checkAccessTo(String topic, ErrorCode error) {
        if (error == ErrorCode.TOPIC_AUTHORIZATION_FAILED) {
            throw ofTopic(error, topic, null);
        }
    }

    public static ApiException of(ErrorCode error, Object subject) {
        return of(error, subject, null);
    }

    public static void check(ErrorCode error, Object subject) {
        if (error != ErrorCode.NONE) {
            throw of(error, subject);
        }
    }

    /** What a future failed with, as the application should see it. */
    public static KafkaException from(Throwable failure) {
        boolean wrapped = failure instanceof CompletionException || failure instanceof ExecutionException;
        Throwable cause = wrapped && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof KafkaException known) {
            return known;
        }
        if (cause.getCause() instanceof AuthenticationException refused) {
            return refused;
        }
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof RefusedException refusal) {
            return ErrorTable.exception(refusal.error(), message);
        }
        return cause instanceof IOException ? new NetworkException(message, cause) : new KafkaException(cause);
    }

    /** Says what the client was {@code doing}, such as "listing topics", and what last went wrong. */
    public static TimeoutException timeout(long timeoutMs, String doing, @Nullable Throwable lastCause) {
        return new TimeoutException(timeoutMessage(timeoutMs, doing, lastCause), lastCause);
    }

    public static String timeoutMessage(long timeoutMs, String doing, @Nullable Throwable lastCause) {
        String reason = lastCause == null ? "no answer from the cluster" : lastCause.getMessage();
        return "Timed out after " + timeoutMs + " ms " + doing + ": " + reason;
    }
}
