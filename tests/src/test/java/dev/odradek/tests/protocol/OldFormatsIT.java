package dev.odradek.tests.protocol;

import static dev.odradek.tests.protocol.Wire.at;
import static dev.odradek.tests.protocol.Wire.batch;
import static dev.odradek.tests.protocol.Wire.fetch;
import static dev.odradek.tests.protocol.Wire.only;
import static dev.odradek.tests.protocol.Wire.produce;
import static dev.odradek.tests.protocol.Wire.valuesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.legacy.MessageSetBuilder;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Produce 0 to 2 and Fetch 0 to 3. Each test has a new topic on broker 0, and Apache's classes read the answers. */
class OldFormatsIT {
    private final Server leader = Cluster.shared().broker(0);
    private String topic;

    @AutoClose
    private Wire wire;

    @BeforeEach
    void connect(TestInfo test) throws IOException {
        topic = "old-" + test.getTestMethod().orElseThrow().getName();
        wire = new Wire(leader);
    }

    @Test
    void messageSetsAreStoredAsBatchesAndServedInEachVersionsFormat() {
        createTopic(Map.of("message.format.version", "0.10.0-IV1"));
        for (int version = 0; version <= 2; version++) {
            ByteBuf set = messageSet(version / 2, version == 1 ? Compression.LZ4 : Compression.NONE, "a", "b");
            assertThat(only(wire.call(produce(topic, -1, set), version)).baseOffset())
                    .isEqualTo(2L * version);
        }

        assertThat(valuesIn(wire.fetchOne(fetch(topic, at(0))))).containsExactly("a", "b", "a", "b", "a", "b");
        for (int version = 0; version <= 3; version++) {
            FetchResponse.Partition answer = read(at(1), version);
            assertThat(messagesIn(answer)).containsExactly("1=b", "2=a", "3=b", "4=a", "5=b");
            assertThat(recordsOf(answer).batches())
                    .extracting(RecordBatch::magic)
                    .containsOnly((byte) (version / 2));
            assertThat(answer.highWatermark()).isEqualTo(6);
        }
        assertThat(recordsOf(read(at(3), 2)).records())
                .extracting(Record::timestamp)
                .containsExactly(-1L, 7L, 7L);
    }

    @Test
    void theLogAppendTimeReachesTheProducerAndTheConsumer() {
        createTopic(Map.of("message.timestamp.type", "LogAppendTime", "compression.type", "snappy"));

        ProduceResponse.Partition result = only(wire.call(produce(topic, -1, messageSet(1, Compression.GZIP, "a")), 2));

        assertThat(result.logAppendTimeMs()).isGreaterThan(7);
        assertThat(recordsOf(read(at(0), 2)).batches()).singleElement().satisfies(entry -> {
            RecordBatch wrapper = entry;
            assertThat(wrapper.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
            assertThat(wrapper.maxTimestamp()).isEqualTo(result.logAppendTimeMs());
            assertThat(wrapper.compressionType().name).isEqualTo("snappy");
        });
    }

    @Test
    void aBadSetStoresNothingAndNewerVersionsTakeNone() {
        createTopic(Map.of());
        ByteBuf set = messageSet(1, Compression.NONE, "good", "bad");

        assertThat(only(wire.call(produce(topic, -1, set), 3)).errorCode()).isEqualTo(ErrorCode.INVALID_RECORD);
        set.setByte(set.writerIndex() - 1, 0);
        assertThat(only(wire.call(produce(topic, -1, set), 2)).errorCode()).isEqualTo(ErrorCode.CORRUPT_MESSAGE);
        assertThat(write(batch("first"))).isZero();
    }

    @Test
    void aBatchThatOutgrowsTheFetchSizeIsSplit() {
        createTopic(Map.of());
        write(batch("a", "b", "c", "d", "e"));

        assertThat(messagesIn(read(at(0).partitionMaxBytes(60), 0))).containsExactly("0=a", "1=b");
        assertThat(messagesIn(read(at(2).partitionMaxBytes(110), 3))).containsExactly("2=c", "3=d", "4=e");
    }

    @Test
    void aMessageBeyondTheFetchSizeIsCutOffBeforeVersionThree() {
        createTopic(Map.of());
        write(batch("x".repeat(500)));

        assertThat(read(at(0).partitionMaxBytes(100), 2).records().sizeInBytes())
                .isEqualTo(100);
        assertThat(messagesIn(read(at(0).partitionMaxBytes(100), 3))).hasSize(1);
    }

    @Test
    void markersAndHeadersAreLeftOutAndAConsumerWaitsBehindTheLastMarker() {
        createTopic(Map.of());
        try (var producer = Cluster.shared().clients().producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            var record = new ProducerRecord<byte[], byte[]>(topic, 0, null, "a".getBytes(UTF_8));
            record.headers().add("name", new byte[1]);
            producer.send(record);
            producer.commitTransaction();
        }
        Patience.await("the marker").until(() -> read(at(0), 3).highWatermark() == 2);

        assertThat(messagesIn(read(at(0), 3))).containsExactly("0=a");
        assertThat(read(at(1), 3).records().sizeInBytes()).isZero();
        Supplier<FetchResponse> poll = wire.send(fetch(topic, at(1)).minBytes(1).maxWaitMs(600_000), 3);
        try (var producer = Cluster.shared().clients().producer(Map.of())) {
            producer.send(
                    new ProducerRecord<>(topic, 0, null, "x".repeat(100_000).getBytes(UTF_8)));
        }
        assertThat(messagesIn(only(poll.get()))).singleElement().asString().startsWith("2=x");
        assertThat(messagesIn(read(at(1).partitionMaxBytes(1), 3))).hasSize(1);
    }

    @Test
    void theMessagesBeforeAZstdBatchAreServedAndThenItIsRefused() {
        createTopic(Map.of());
        write(batch("a"));
        BatchBuilder zstd = new BatchBuilder(Unpooled.buffer(), Compression.ZSTD);
        zstd.append(0, null, new byte[1]);
        write(zstd.close().buffer());

        assertThat(messagesIn(read(at(0), 3))).containsExactly("0=a");
        assertThat(read(at(1), 3).errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE);
    }

    @Test
    void aTopicCanRefuseConversion() {
        createTopic(Map.of("message.downconversion.enable", "false"));
        write(batch("a"));

        assertThat(read(at(0), 3).errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        assertThat(valuesIn(read(at(0), 4))).containsExactly("a");
    }

    @Test
    void aFollowerGetsNothingConverted() {
        createTopic(Map.of());
        write(batch("a"));

        assertThat(only(wire.call(fetch(topic, at(0)).replicaId(1), 3)).errorCode())
                .isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
    }

    @Test
    void manyConsumersGetBoundedResponsesAndNoPartitionStarves() throws IOException {
        createTopic(Map.of());
        for (int i = 0; i < 10; i++) {
            var request = produce(topic, -1, batch("x".repeat(1_000_000)));
            request.topicData().get(0).partitionData().get(0).index(i % 2);
            assertThat(only(wire.call(request)).errorCode()).isEqualTo(ErrorCode.NONE);
        }
        FetchRequest both = fetch(
                topic, at(0).partitionMaxBytes(50 << 20), at(0).partition(1).partitionMaxBytes(50 << 20));
        for (int i = 0; i < 5; i++) {
            try (Wire leaving = new Wire(leader)) {
                var unused = leaving.send(both, 0);
            }
        }

        Set<Integer> served = new HashSet<>();
        Patience.await("both partitions").until(() -> {
            for (FetchResponse.Partition answer :
                    wire.call(both, 0).responses().get(0).partitions()) {
                assertThat(answer.records().sizeInBytes()).isLessThanOrEqualTo(4 << 20);
                if (answer.records().sizeInBytes() > 0) {
                    served.add(answer.partitionIndex());
                }
            }
            return served.size() == 2;
        });
    }

    private void createTopic(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("retention.ms", "-1");
        Cluster.shared().clients().createTopic(new NewTopic(topic, Map.of(0, List.of(0), 1, List.of(0))).configs(all));
    }

    private long write(ByteBuf batch) {
        ProduceResponse.Partition result = only(wire.call(produce(topic, -1, batch)));
        assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
        return result.baseOffset();
    }

    private FetchResponse.Partition read(FetchRequest.Partition position, int version) {
        return only(wire.call(fetch(topic, position), version));
    }

    private static ByteBuf messageSet(int magic, Compression codec, String... values) {
        MessageSetBuilder builder = new MessageSetBuilder(Unpooled.buffer(), magic, codec, false);
        for (int i = 0; i < values.length; i++) {
            builder.append(i, 7, null, values[i].getBytes(UTF_8));
        }
        return builder.close();
    }

    private static MemoryRecords recordsOf(FetchResponse.Partition answer) {
        assertThat(answer.errorCode()).isEqualTo(ErrorCode.NONE);
        return MemoryRecords.readableRecords(
                BufferRecords.bytesOf(answer.records()).nioBuffer());
    }

    private static List<String> messagesIn(FetchResponse.Partition answer) {
        List<String> messages = new ArrayList<>();
        for (Record record : recordsOf(answer).records()) {
            record.ensureValid();
            messages.add(record.offset() + "=" + UTF_8.decode(record.value()));
        }
        return messages;
    }
}
