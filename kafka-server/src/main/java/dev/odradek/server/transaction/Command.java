package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import java.util.Set;

/** What a producer asks of its transactional id. */
sealed interface Command {
    /**
     * Takes the id over in a new epoch.
     *
     * @param sender NONE for a producer that starts, which fences any other; else it must hold the id
     * @param unusedProducerId -1 until {@link Reply#NEEDS_PRODUCER_ID} asks for one
     */
    record Init(Producer sender, int timeoutMs, long unusedProducerId) implements Command {}

    record Add(Producer sender, Set<TopicPartition> partitions) implements Command {}

    record End(Producer sender, boolean commit) implements Command {}
}
