package dev.odradek.clients.admin;

import java.util.Collection;
import java.util.Set;

/** Options for {@link Admin#listTransactions}. */
public final class ListTransactionsOptions extends AbstractOptions<ListTransactionsOptions> {
    private Set<TransactionState> states = Set.of();
    private Set<Long> producerIds = Set.of();
    private long durationMs = -1;

    /** Empty stands for all states. */
    public ListTransactionsOptions filterStates(Collection<TransactionState> wanted) {
        states = Set.copyOf(wanted);
        return this;
    }

    /** Empty stands for all producers. */
    public ListTransactionsOptions filterProducerIds(Collection<Long> wanted) {
        producerIds = Set.copyOf(wanted);
        return this;
    }

    /** Only transactions that began longer ago than this. A negative time stands for all. */
    public ListTransactionsOptions filterOnDuration(long leastMs) {
        durationMs = leastMs;
        return this;
    }

    public Set<TransactionState> filteredStates() {
        return states;
    }

    public Set<Long> filteredProducerIds() {
        return producerIds;
    }

    public long filteredDuration() {
        return durationMs;
    }
}
