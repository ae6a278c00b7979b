package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;

/** An open transaction in one partition, as {@link Admin#describeProducers} shows it. */
public record AbortTransactionSpec(
        TopicPartition topicPartition, long producerId, short producerEpoch, int coordinatorEpoch) {}
