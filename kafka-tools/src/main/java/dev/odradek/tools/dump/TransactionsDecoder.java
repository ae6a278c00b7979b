package dev.odradek.tools.dump;

import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.message.TransactionLogKey;
import dev.odradek.protocol.message.TransactionLogValue;
import dev.odradek.server.transaction.Phase;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The records of {@code __transaction_state}. */
final class TransactionsDecoder implements RecordDecoder {
    private static final List<Phase> PHASES_BY_CODE = List.of(Phase.values());

    @Override
    public Text decode(byte @Nullable [] key, byte @Nullable [] value) {
        TransactionLogKey id = RecordDecoder.readVersioned(
                RecordDecoder.requireKey(key), TransactionLogKey.MAX_VERSION, TransactionLogKey::read);
        return new Text(
                "transaction_metadata::transactionalId=" + id.transactionalId(),
                value == null
                        ? TOMBSTONE
                        : describe(RecordDecoder.readVersioned(
                                value, TransactionLogValue.MAX_VERSION, TransactionLogValue::read)));
    }

    private static String describe(TransactionLogValue value) {
        if (value.transactionStatus() < 0 || value.transactionStatus() >= PHASES_BY_CODE.size()) {
            throw new MalformedMessageException("its state " + value.transactionStatus() + " is unknown");
        }
        StringJoiner partitions = new StringJoiner(",", "[", "]");
        for (TransactionLogValue.Topic topic :
                Objects.requireNonNullElse(value.transactionPartitions(), List.<TransactionLogValue.Topic>of())) {
            topic.partitionIds().forEach(partition -> partitions.add(topic.topic() + "-" + partition));
        }
        return "producerId:" + value.producerId()
                + ",producerEpoch:" + value.producerEpoch()
                + ",state=" + PHASES_BY_CODE.get(value.transactionStatus()).title
                + ",partitions=" + partitions
                + ",txnLastUpdateTimestamp=" + value.transactionLastUpdateTimestampMs()
                + ",txnTimeoutMs=" + value.transactionTimeoutMs();
    }
}
