package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A record's future: its place in a batch, whose one result it reads. */
final class PendingRecord implements Future<RecordMetadata> {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaProducer.class);

    private final ProducerBatch batch;
    private final int index;
    private final long timestamp;
    private final int keySize;
    private final int valueSize;
    private final @Nullable Callback callback;

    PendingRecord(ProducerBatch batch, int index, SerializedRecord record) {
        this.batch = batch;
        this.index = index;
        this.timestamp = record.timestamp;
        this.keySize = record.key == null ? -1 : record.key.length;
        this.valueSize = record.value == null ? -1 : record.value.length;
        this.callback = record.callback;
    }

    void runCallback(Outcome ofBatch) {
        Outcome outcome = batch.pieces().outcomeOf(index, ofBatch);
        try {
            requireNonNull(callback).onCompletion(metadata(outcome), outcome.failure());
        } catch (Throwable e) { // Even an AssertionError must not keep the other records from completing.
            LOG.error("The callback of a record for {} threw", batch.partition(), e);
        }
    }

    private RecordMetadata metadata(Outcome outcome) {
        if (outcome.failure() != null) {
            return RecordMetadata.ofFailure(batch.partition());
        }
        long time = outcome.logAppendTimeMs() >= 0 ? outcome.logAppendTimeMs() : timestamp;
        return new RecordMetadata(
                batch.partition(),
                outcome.baseOffset(),
                index - batch.pieces().startOf(index),
                time,
                keySize,
                valueSize);
    }

    private RecordMetadata report(Outcome ofBatch) throws ExecutionException {
        Outcome outcome = batch.pieces().outcomeOf(index, ofBatch);
        if (outcome.failure() != null) {
            throw new ExecutionException(outcome.failure());
        }
        return metadata(outcome);
    }

    @Override
    public RecordMetadata get() throws InterruptedException, ExecutionException {
        return report(batch.result().get());
    }

    @Override
    public RecordMetadata get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return report(batch.result().get(timeout, unit));
    }

    @Override
    public boolean isDone() {
        return batch.result().isDone();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public boolean isCancelled() {
        return false;
    }
}
