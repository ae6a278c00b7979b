package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;
import java.util.OptionalLong;
import java.util.Set;

/** What its coordinator knows of a transactional id. */
public record TransactionDescription(
        int coordinatorId,
        TransactionState state,
        long producerId,
        int producerEpoch,
        long transactionTimeoutMs,
        OptionalLong transactionStartTimeMs,
        Set<TopicPartition> topicPartitions) {}
