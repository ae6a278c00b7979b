package dev.odradek.tests.protocol;

import static dev.odradek.tests.protocol.Wire.at;
import static dev.odradek.tests.protocol.Wire.batch;
import static dev.odradek.tests.protocol.Wire.fetch;
import static dev.odradek.tests.protocol.Wire.produce;
import static dev.odradek.tests.protocol.Wire.valuesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DeleteRecordsRequest;
import dev.odradek.protocol.message.DeleteRecordsResponse;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DeleteRecords, and the codec in which a topic stores its batches. Broker 0 leads. */
class RetentionIT {
    private static void create(Cluster cluster, String topic, Map<String, String> settings) {
        cluster.clients().createTopic(new NewTopic(topic, Map.of(0, List.of(0, 1))).configs(settings));
    }

    private static DeleteRecordsResponse.Partition deleteBefore(Wire wire, String topic, long offset) {
        var asked = new DeleteRecordsRequest.Topic()
                .name(topic)
                .partitions(List.of(new DeleteRecordsRequest.Partition().offset(offset)));
        return wire.call(new DeleteRecordsRequest().timeoutMs(60_000).topics(List.of(asked)))
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    @Test
    void aStartInsideABatchHoldsThroughACrashAndReachesAnEmptyReplica() throws IOException {
        String topic = "trimmed";
        try (Cluster cluster = Cluster.of(2).start()) {
            create(cluster, topic, Map.of("retention.ms", "-1"));
            try (Wire leader = new Wire(cluster.broker(0))) {
                leader.call(produce(topic, -1, batch("a", "b", "c")));
                leader.call(produce(topic, -1, batch("d")));
                assertThat(deleteBefore(leader, topic, 5).errorCode()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
                assertThat(deleteBefore(leader, topic, 1).lowWatermark()).isEqualTo(1);
                assertThat(deleteBefore(leader, topic, 0).lowWatermark()).isEqualTo(1);
                assertThat(leader.fetchOne(fetch(topic, at(0))).errorCode()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);

                cluster.broker(1).stop();
                assertThat(deleteBefore(leader, topic, 2).lowWatermark()).isEqualTo(2);
            }
            cluster.broker(0).kill();
            Folders.delete(cluster.broker(1).dataDir());
            cluster.start().clients().awaitFullIsr(topic);
            cluster.broker(0).stop();

            try (Wire successor = new Wire(cluster.broker(1))) {
                assertThat(successor.listOffsets(topic, -2, 9).offset()).isEqualTo(2);
                assertThat(valuesIn(successor.fetchOne(fetch(topic, at(2))))).endsWith("c", "d");
                assertThat(deleteBefore(successor, topic, -1).lowWatermark()).isEqualTo(4);
            }
        }
    }

    @Test
    void aTopicThatIsOnlyCompactedKeepsItsStart() throws IOException {
        create(Cluster.shared(), "compacted-only", Map.of("cleanup.policy", "compact"));
        try (Wire leader = new Wire(Cluster.shared().broker(0))) {
            assertThat(deleteBefore(leader, "compacted-only", -1).errorCode()).isEqualTo(ErrorCode.POLICY_VIOLATION);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "none,gzip,GZIP",
        "gzip,zstd,ZSTD",
        "zstd,lz4,LZ4",
        "lz4,snappy,SNAPPY",
        "snappy,uncompressed,NONE",
        "lz4,producer,LZ4"
    })
    void aTopicStoresBatchesInItsOwnCodec(String sent, String asked, Compression stored) throws IOException {
        String topic = sent + "-to-" + asked;
        Cluster cluster = Cluster.shared();
        create(cluster, topic, Map.of("compression.type", asked));
        String value = "text ".repeat(1000);
        try (var producer = cluster.clients().producer(Map.of("compression.type", sent))) {
            producer.send(new ProducerRecord<>(topic, value.getBytes(UTF_8)));
        }

        assertThat(cluster.clients().readAll(topic))
                .map(record -> new String(record.value(), UTF_8))
                .containsExactly(value);
        try (Wire leader = new Wire(cluster.broker(0))) {
            assertThat(RecordBatch.splitAnyFormat(BufferRecords.bytesOf(
                            leader.fetchOne(fetch(topic, at(0))).records())))
                    .map(RecordBatch::compression)
                    .containsExactly(stored);
        }
    }
}
