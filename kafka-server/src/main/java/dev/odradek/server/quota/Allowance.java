package dev.odradek.server.quota;

import dev.odradek.protocol.Message;
import dev.odradek.protocol.Records;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.server.network.Meter;
import dev.odradek.server.support.RateLimit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The quotas of one user and client id. A request is always served, and what it cost is paid for by a pause after it.
 *
 * @param busy in percent of a thread, times seconds
 */
record Allowance(
        @Nullable RateLimit produced,
        @Nullable RateLimit fetched,
        @Nullable RateLimit busy) implements Meter {
    /** A garbage collection in the middle of a request must not cost its client minutes. */
    private static final long MAX_BUSY_DELAY_NS = TimeUnit.SECONDS.toNanos(1);

    private static final double NS_PER_PERCENT_SECOND = 1e7;

    @Override
    public long onRequest(Request<?> request, int sizeBytes, long nowNs) {
        if (fetched != null && request instanceof FetchRequest fetch) {
            // A second's worth at a time, or the consumer would get 50 MB and then nothing for minutes.
            fetch.maxBytes((int) Math.min(fetch.maxBytes(), fetched.rate()));
        }
        return produced != null && request instanceof ProduceRequest ? produced.record(sizeBytes, nowNs) : 0;
    }

    @Override
    public long onResponse(Message response, long busyNs, long nowNs) {
        long delayNs = busy == null
                ? 0
                : Math.min(MAX_BUSY_DELAY_NS, busy.record((double) busyNs / NS_PER_PERCENT_SECOND, nowNs));
        return fetched != null && response instanceof FetchResponse fetch
                ? Math.max(delayNs, fetched.record((double) recordBytes(fetch), nowNs))
                : delayNs;
    }

    private static long recordBytes(FetchResponse response) {
        long bytes = 0;
        for (FetchResponse.Topic topic : response.responses()) {
            for (FetchResponse.Partition partition : topic.partitions()) {
                Records records = partition.records();
                bytes += records == null ? 0 : records.sizeInBytes();
            }
        }
        return bytes;
    }
}
