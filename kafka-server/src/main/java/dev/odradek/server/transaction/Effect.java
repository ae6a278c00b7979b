package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What a {@link Transaction} wants done. */
sealed interface Effect {
    /** Answers a request, which may have waited for many events. */
    record Answer(Consumer<Reply> waiter, Reply reply) implements Effect {}

    /** Writes the states as one batch. If it is {@code awaited}, the outcome goes to {@link Transaction#onStored}. */
    record Store(List<TransactionState> states, boolean awaited) implements Effect {}

    /** Tries once to write the markers. The partitions that need no other try go to {@link Transaction#onMarked}. */
    record Mark(Producer producer, boolean commit, Set<TopicPartition> partitions) implements Effect {}

    /** A line for the operator, to follow the transactional id. */
    record Note(String text) implements Effect {}
}
