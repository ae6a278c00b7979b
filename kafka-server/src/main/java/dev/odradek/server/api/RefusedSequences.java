package dev.odradek.server.api;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.log.PartitionLog;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a new producer's order when its first batch is turned away and its second, already in flight, arrives just
 * as the partition becomes writable. A log takes any sequence from a producer that it does not know, so it would take
 * the second and then refuse the retry of the first for good. One connection's produces use this, one at a time.
 */
final class RefusedSequences {
    private static final AttributeKey<RefusedSequences> KEY = AttributeKey.valueOf(RefusedSequences.class, "refused");
    private static final int MAX_PARTITIONS = 10_000;

    private record Producer(long id, int epoch) {}

    /** For each partition, the producer whose very first batch is still to be sent again. */
    private final Map<TopicPartition, Producer> owingFirstBatch = new HashMap<>();

    static RefusedSequences of(Channel channel) {
        RefusedSequences known = channel.attr(KEY).get();
        if (known == null) {
            known = new RefusedSequences();
            channel.attr(KEY).set(known);
        }
        return known;
    }

    /** {@code records} may be anything, since a batch can be refused before it is validated. */
    void onRefused(TopicPartition partition, ByteBuf records, ErrorCode error) {
        if (error.isRetriable()
                && records.readableBytes() >= RecordBatch.HEADER_BYTES
                && owingFirstBatch.size() < MAX_PARTITIONS) {
            RecordBatch batch = new RecordBatch(records, records.readerIndex());
            if (batch.hasProducerId() && batch.baseSequence() == 0) {
                owingFirstBatch.put(partition, producerOf(batch));
            }
        }
    }

    void requireNoGap(PartitionLog log, RecordBatch batch) {
        if (owingFirstBatch.isEmpty() || !producerOf(batch).equals(owingFirstBatch.get(log.id()))) {
            return;
        }
        if (batch.baseSequence() != 0 && log.producer(batch.producerId()) == null) {
            throw new RefusedException(
                    ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, "The producer's first batch has not been stored yet");
        }
        owingFirstBatch.remove(log.id());
    }

    private static Producer producerOf(RecordBatch batch) {
        return new Producer(batch.producerId(), batch.producerEpoch());
    }
}
