package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.RecordDeserializationException;
import dev.odradek.common.header.Headers;
import dev.odradek.common.header.internals.RecordHeaders;
import dev.odradek.common.record.TimestampType;
import dev.odradek.common.serialization.Deserializer;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns prefetched batches into records on the application's thread, no more than it is asked for, and moves the
 * positions past exactly those.
 */
final class RecordReader<K, V> {
    /** Hears that a feed cannot go on. It gives the feed that will try again, or null if the failure is dealt with. */
    interface Recovery {
        @Nullable
        Feed recover(Feed failed, KafkaException cause);
    }

    private record Deferred(Feed retry, KafkaException failure) {}

    private final Prefetched prefetched;
    private final Recovery recovery;
    private final Deserializer<K> keys;
    private final Deserializer<V> values;
    private final boolean checkCrcs;
    private final RecordCursor cursor = new RecordCursor();

    private @Nullable Fetched current;
    private @Nullable RecordBatch batch;
    private @Nullable Deferred deferred;

    RecordReader(
            Prefetched prefetched, Recovery recovery, Deserializer<K> keys, Deserializer<V> values, boolean checkCrcs) {
        this.prefetched = prefetched;
        this.recovery = recovery;
        this.keys = keys;
        this.values = values;
        this.checkCrcs = checkCrcs;
    }

    /** The records before a failure are returned first, and the next call throws it, unless a seek came between. */
    ConsumerRecords<K, V> take(int maxRecords) {
        throwDeferred();
        Map<TopicPartition, List<ConsumerRecord<K, V>>> taken = new LinkedHashMap<>();
        int room = maxRecords;
        while (room > 0 && deferred == null) {
            Fetched fetched = current != null ? current : prefetched.poll();
            if (fetched == null) {
                break;
            }
            List<ConsumerRecord<K, V>> records = takeFrom(fetched, room);
            room -= records.size();
            if (!records.isEmpty()) {
                List<ConsumerRecord<K, V>> earlier = taken.putIfAbsent(fetched.feed.partition, records);
                if (earlier != null) {
                    earlier.addAll(records);
                }
            }
        }
        if (taken.isEmpty()) {
            throwDeferred();
        }
        return new ConsumerRecords<>(taken);
    }

    private List<ConsumerRecord<K, V>> takeFrom(Fetched fetched, int room) {
        current = fetched;
        List<ConsumerRecord<K, V>> records = new ArrayList<>();
        try {
            while (records.size() < room && !fetched.feed.isCancelled() && (batch != null || openBatch(fetched))) {
                readBatch(requireNonNull(batch), fetched.feed, records, room);
            }
        } catch (RefusedException e) {
            fail(
                    fetched.feed,
                    Errors.of(
                            e.error(),
                            fetched.feed.partition,
                            "Cannot read " + fetched.feed.partition + ": " + e.getMessage()));
        } catch (KafkaException e) {
            fail(fetched.feed, e);
        }
        if (records.size() < room) {
            releaseCurrent();
        }
        return records;
    }

    private boolean openBatch(Fetched fetched) {
        for (RecordBatch next = fetched.nextBatch(); next != null; next = fetched.nextBatch()) {
            if (checkCrcs) {
                next.requireValidCrc();
            }
            if (!fetched.isHidden(next)) {
                cursor.reset(next);
                batch = next;
                return true;
            }
            skipPast(next, fetched.feed);
        }
        return false;
    }

    private void readBatch(RecordBatch open, Feed feed, List<ConsumerRecord<K, V>> records, int room) {
        TimestampType timestampType =
                open.hasLogAppendTime() ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
        Optional<Integer> leaderEpoch = open.leaderEpoch() < 0 ? Optional.empty() : Optional.of(open.leaderEpoch());
        while (records.size() < room) {
            if (!cursor.next()) {
                skipPast(open, feed);
                batch = null;
                return;
            }
            // A fetch starts at the beginning of the batch that holds the position.
            if (cursor.offset() >= feed.position) {
                records.add(deserialize(feed.partition, timestampType, leaderEpoch));
                feed.position = cursor.offset() + 1;
            }
        }
    }

    /** Compaction can leave a batch without its last records, or without any. */
    private static void skipPast(RecordBatch done, Feed feed) {
        feed.position = Math.max(feed.position, done.nextOffset());
    }

    private ConsumerRecord<K, V> deserialize(
            TopicPartition partition, TimestampType timestampType, Optional<Integer> leaderEpoch) {
        Headers headers = new RecordHeaders();
        if (cursor.headerCount() > 0) {
            cursor.forEachHeader(headers::add);
        }
        String topic = partition.topic();
        try {
            return new ConsumerRecord<>(
                    topic,
                    partition.partition(),
                    cursor.offset(),
                    cursor.timestamp(),
                    timestampType,
                    cursor.keySize(),
                    cursor.valueSize(),
                    cursor.keySize() < 0 ? null : keys.deserialize(topic, headers, cursor.key()),
                    cursor.valueSize() < 0 ? null : values.deserialize(topic, headers, cursor.value()),
                    headers,
                    leaderEpoch);
        } catch (Throwable e) { // Whatever it is, the records gathered so far must still reach the application.
            throw new RecordDeserializationException(
                    partition,
                    cursor.offset(),
                    "Cannot deserialize the record at offset " + cursor.offset() + " of " + partition + ": "
                            + e.getMessage() + ". Seek past it to go on",
                    e);
        }
    }

    private void fail(Feed feed, KafkaException cause) {
        Feed retry = recovery.recover(feed, cause);
        if (retry != null) {
            deferred = new Deferred(retry, cause);
        }
    }

    private void throwDeferred() {
        Deferred due = deferred;
        deferred = null;
        if (due != null && !due.retry.isCancelled()) {
            throw due.failure;
        }
    }

    private void releaseCurrent() {
        if (current != null) {
            prefetched.release(current);
        }
        current = null;
        batch = null;
    }

    /** Call once nothing more is fetched. */
    void close() {
        releaseCurrent();
        prefetched.clear();
        keys.close();
        values.close();
    }
}
