package dev.odradek.clients.producer;

import dev.odradek.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The sending threads' end of one partition: the batch that takes its records. Its monitor orders the batches. */
final class PartitionAppender {
    private final TopicPartition partition;
    private final Sender sender;
    private final int batchBytes;
    private volatile @Nullable ProducerBatch open;

    /** What went here since records without a key last moved on from this partition. */
    private long turnBytes;

    PartitionAppender(TopicPartition partition, Sender sender, int batchBytes) {
        this.partition = partition;
        this.sender = sender;
        this.batchBytes = batchBytes;
    }

    TopicPartition partition() {
        return partition;
    }

    /** The path of nearly every record. Null if a new batch is needed. */
    @Nullable
    PendingRecord tryAppend(SerializedRecord record) {
        ProducerBatch batch = open;
        if (batch == null) {
            return null;
        }
        PendingRecord pending = batch.tryAppend(record);
        if (pending == null) {
            retire(batch);
        }
        return pending;
    }

    private synchronized void retire(ProducerBatch sealed) {
        if (open == sealed) {
            open = null;
            turnBytes += sealed.isFull() ? batchBytes : sealed.sizeInBytes();
            if (sealed.isFull()) {
                sender.hurry(sealed);
            }
        }
    }

    /** Call with the monitor held since {@link #tryAppend} said no. */
    void open(ProducerBatch batch) {
        sender.submit(batch);
        open = batch;
    }

    /** Whether a batch's worth has gone here. If so, the count starts again. */
    synchronized boolean endTurn() {
        boolean over = turnBytes >= batchBytes;
        if (over) {
            turnBytes = 0;
        }
        return over;
    }
}
