package dev.odradek.server.log;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the producers that a broker's partitions remember. Near the bound, those that have been quiet for a while are
 * forgotten early. Forgetting any other could let a retry in twice, so at the bound new ones have to wait. Thread-safe.
 */
final class ProducerBudget {
    private static final Logger LOG = LoggerFactory.getLogger(ProducerBudget.class);

    private final int limit;
    private final BrokerConfig config;

    /** Exact after a sweep. Until the next it only rises. */
    private final AtomicLong count = new AtomicLong();

    private volatile boolean throttling;

    ProducerBudget(BrokerConfig config) {
        limit = config.get(BrokerKeys.PRODUCER_STATE_MAX_ENTRIES);
        this.config = config;
    }

    void onAdded(int producers) {
        if (producers != 0) {
            count.addAndGet(producers);
        }
    }

    /** The error is one that every client retries. */
    void requireRoom() {
        if (count.get() >= limit) {
            throw new RefusedException(
                    ErrorCode.REQUEST_TIMED_OUT,
                    "The broker remembers producer.state.max.entries=" + limit
                            + " recent producers, and takes no new one until some fall idle. Reuse producers.");
        }
    }

    /** A little before the bound, so that new producers need not wait while there are idle ones. */
    boolean isTight() {
        return count.get() >= limit - limit / 10;
    }

    synchronized void sweep(Collection<PartitionLog> logs, long nowMs) {
        forget(logs, nowMs - config.get(BrokerKeys.PRODUCER_ID_EXPIRATION_MS));
        if (isTight()) {
            forget(logs, nowMs - config.get(BrokerKeys.PRODUCER_STATE_MIN_RETENTION_MS));
        }
        boolean full = count.get() >= limit;
        if (full && !throttling) {
            LOG.warn(
                    "New producers have to wait: {} have written lately, and producer.state.max.entries is {}."
                            + " An application may be creating a producer for each record.",
                    count,
                    limit);
        }
        throttling = full;
    }

    private void forget(Collection<PartitionLog> logs, long cutoffMs) {
        long before = count.get();
        long left = 0;
        for (PartitionLog log : logs) {
            left += log.contents().forgetProducersIdleSince(cutoffMs);
        }
        count.addAndGet(left - before);
    }
}
