package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.TransactionLogKey;
import dev.odradek.protocol.message.TransactionLogValue;
import dev.odradek.server.coordinator.StateRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The records of {@code __transaction_state}, in the versions that Apache Kafka 3.9 writes. */
final class TransactionRecords {
    private static final int KEY_VERSION = 0;
    private static final int VALUE_VERSION = 0;
    private static final List<Phase> PHASES = List.of(Phase.values());

    private TransactionRecords() {}

    static StateRecord of(String transactionalId, TransactionState state) {
        TransactionLogKey key = new TransactionLogKey().transactionalId(transactionalId);
        if (state.phase() == Phase.DEAD) {
            return StateRecord.tombstone(key, KEY_VERSION);
        }
        List<TransactionLogValue.Topic> topics = ByTopic.list(
                state.partitions(),
                (topic, indexes) -> new TransactionLogValue.Topic().topic(topic).partitionIds(indexes));
        TransactionLogValue value = new TransactionLogValue()
                .producerId(state.producer().id())
                .producerEpoch(state.producer().epoch())
                .transactionTimeoutMs(state.timeoutMs())
                .transactionStatus(PHASES.indexOf(state.phase()))
                .transactionPartitions(state.phase() == Phase.EMPTY ? null : topics)
                .transactionLastUpdateTimestampMs(state.updateDateMs())
                .transactionStartTimestampMs(state.startDateMs());
        return new StateRecord(key, KEY_VERSION, value, VALUE_VERSION);
    }

    static String readKey(byte[] key) {
        WireReader in = Messages.reader(key);
        return TransactionLogKey.read(in, readKnown(in.readInt16(), KEY_VERSION, "key version"))
                .transactionalId();
    }

    static TransactionState readValue(byte @Nullable [] bytes) {
        if (bytes == null) {
            return TransactionState.UNKNOWN;
        }
        WireReader in = Messages.reader(bytes);
        TransactionLogValue value = TransactionLogValue.read(
                in, readKnown(in.readInt16(), TransactionLogValue.MAX_VERSION, "value version"));
        Set<TopicPartition> partitions = new HashSet<>();
        List<TransactionLogValue.Topic> topics = Objects.requireNonNullElse(value.transactionPartitions(), List.of());
        for (TransactionLogValue.Topic topic : topics) {
            topic.partitionIds().forEach(index -> partitions.add(new TopicPartition(topic.topic(), index)));
        }
        return new TransactionState(
                new Producer(value.producerId(), value.producerEpoch()),
                value.transactionTimeoutMs(),
                PHASES.get(readKnown(value.transactionStatus(), PHASES.indexOf(Phase.DEAD), "status")),
                partitions,
                value.transactionStartTimestampMs(),
                value.transactionLastUpdateTimestampMs());
    }

    private static int readKnown(int code, int max, String what) {
        if (code < 0 || code > max) {
            throw new MalformedMessageException("it has the unknown " + what + " " + code);
        }
        return code;
    }
}
