package dev.odradek.clients.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.CorruptRecordException;
import dev.odradek.common.errors.RecordDeserializationException;
import dev.odradek.common.record.TimestampType;
import dev.odradek.common.serialization.Deserializer;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.legacy.MessageSetBuilder;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RecordReaderTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final int ATTRIBUTES_AT = 21;
    private static final int TRANSACTIONAL = 0x10;
    private static final int MARKER = 0x30;

    private final AtomicInteger timesRoomWasMade = new AtomicInteger();
    private final Prefetched prefetched = new Prefetched(1, timesRoomWasMade::incrementAndGet);
    private final Positions positions = new Positions(false, Positions.Source.NONE, (source, partitions) -> Map.of());
    private final Deserializer<Integer> numbers = (topic, data) -> Integer.valueOf(new String(data, UTF_8));
    private final RecordReader<Integer, Integer> reader = new RecordReader<>(
            prefetched,
            positions,
            new ConsumerMetrics(ConsumerKeys.read(Map.of("bootstrap.servers", "127.0.0.1:1")), () -> 1),
            numbers,
            numbers,
            true);
    private final ByteBuf log = Unpooled.buffer();
    private long endOffset;

    private void write(int attributes, long producerId, String... values) {
        BatchBuilder builder = new BatchBuilder(log, Compression.NONE);
        Arrays.stream(values).forEach(value -> builder.append(0, null, value.getBytes(UTF_8)));
        RecordBatch batch = builder.close();
        log.setShort(batch.start() + ATTRIBUTES_AT, attributes);
        batch.setProducer(producerId, 0, 0);
        batch.stamp(endOffset, 0);
        endOffset += values.length;
    }

    private void fetchFrom(long offset, FetchResponse.AbortedTransaction... aborts) {
        positions.assign(Set.of(PARTITION));
        prefetched.add(new Fetched(
                positions.seek(PARTITION, offset, Optional.empty()),
                log.retain(),
                RecordBatch.splitAnyFormat(log),
                List.of(aborts)));
    }

    private List<Integer> take(int max) {
        return reader.take(max).records(PARTITION).stream()
                .map(ConsumerRecord::value)
                .toList();
    }

    private long position() {
        return positions.position(PARTITION).orElseThrow();
    }

    @Test
    void startsInsideABatchAndMovesThePositionOnlyPastWhatItReturns() {
        write(0, -1, "0", "1", "2");
        write(0, -1, "3", "4");
        fetchFrom(1);

        assertThat(take(3)).containsExactly(1, 2, 3);
        assertThat(position()).isEqualTo(4);
        assertThat(prefetched.hasRoom()).isFalse();

        assertThat(take(3)).containsExactly(4);
        assertThat(timesRoomWasMade).hasValue(1);
        assertThat(log.refCnt()).isOne();
    }

    @Test
    void aSeekDropsWhatWasFetchedBeforeIt() {
        write(0, -1, "0", "1", "2");
        fetchFrom(0);
        take(1);

        fetchFrom(0);

        assertThat(take(9)).containsExactly(0, 1, 2);
    }

    @Test
    void hidesMarkersAndAbortedRecordsButMovesPastThem() {
        write(TRANSACTIONAL, 1, "0");
        write(TRANSACTIONAL, 2, "1");
        write(MARKER, 1, "abort");
        write(TRANSACTIONAL, 1, "3");
        write(MARKER, 2, "commit");
        write(MARKER, 1, "commit");
        fetchFrom(0, new FetchResponse.AbortedTransaction().producerId(1).firstOffset(0));

        assertThat(take(9)).containsExactly(1, 3);
        assertThat(position()).isEqualTo(6);
    }

    @Test
    void returnsTheRecordsBeforeABadOneAndThenNamesIt() {
        write(0, -1, "0", "bad", "2");
        fetchFrom(0);

        assertThat(take(9)).containsExactly(0);
        assertThatThrownBy(() -> take(9))
                .isInstanceOfSatisfying(
                        RecordDeserializationException.class,
                        e -> assertThat(e.offset()).isOne());
        assertThat(position()).isOne();

        fetchFrom(2);
        assertThat(take(9)).containsExactly(2);
    }

    @Test
    void anUnforeseenFailureNeitherLosesEarlierRecordsNorSkipsItsBatch() {
        write(0, -1, "0");
        write(0, -1, "1");
        ByteBuf gone = log.copy();
        var batches = List.of(
                RecordBatch.splitAnyFormat(log).get(0),
                RecordBatch.splitAnyFormat(gone).get(1));
        gone.release();
        positions.assign(Set.of(PARTITION));
        prefetched.add(new Fetched(positions.seek(PARTITION, 0, Optional.empty()), log.retain(), batches, List.of()));

        assertThat(take(9)).containsExactly(0);
        assertThatThrownBy(() -> take(9)).hasMessageContaining("Cannot read t-0");
        assertThat(position()).isOne();
    }

    @Test
    void readsFormatsZeroAndOneBeforeBatches() {
        new MessageSetBuilder(log, 0, Compression.GZIP, false)
                .append(0, 0, null, "0".getBytes(UTF_8))
                .append(2, 0, null, "2".getBytes(UTF_8))
                .close();
        new MessageSetBuilder(log, 1, Compression.NONE, true)
                .append(3, 77, null, "3".getBytes(UTF_8))
                .close();
        endOffset = 4;
        write(0, -1, "4");
        fetchFrom(1);

        assertThat(reader.take(9).records(PARTITION))
                .extracting("offset", "value", "timestamp", "timestampType")
                .containsExactly(
                        tuple(2L, 2, -1L, TimestampType.NO_TIMESTAMP_TYPE),
                        tuple(3L, 3, 77L, TimestampType.LOG_APPEND_TIME),
                        tuple(4L, 4, 0L, TimestampType.CREATE_TIME));
    }

    @Test
    void stopsAtABatchThatFailsItsChecksum() {
        write(0, -1, "0");
        log.setByte(log.writerIndex() - 2, '1');
        fetchFrom(0);

        assertThatThrownBy(() -> take(9))
                .isInstanceOf(CorruptRecordException.class)
                .hasMessageContaining("t-0");
        assertThat(position()).isZero();
    }
}
