package dev.odradek.tests.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Segments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Apache's kafka-dump-log reads the files that a broker of ours leaves. */
class DiskFormatIT {
    private static final String TOPIC = "dumped";
    private static final List<String> VALUES = new ArrayList<>();

    @AutoClose
    private static final Cluster CLUSTER =
            Cluster.of(1).with("offsets.topic.num.partitions", 1).prepare();

    @BeforeAll
    static void writeSeveralSegmentsAndStop() {
        var clients = CLUSTER.start().clients();
        clients.createTopic(new NewTopic(TOPIC, 1, (short) 1)
                .configs(Map.of("segment.bytes", "4000", "index.interval.bytes", "300")));
        for (String codec : OutsideClient.JAVA_3.codecs()) {
            try (var producer = clients.producer(Map.of("compression.type", codec))) {
                for (int i = 0; i < 100; i++) {
                    VALUES.add(codec + "-" + i);
                    producer.send(new ProducerRecord<>(TOPIC, (codec + "-" + i).getBytes(UTF_8)));
                    if (i % 4 == 0) {
                        producer.flush();
                    }
                }
            }
        }
        try (var consumer = clients.consumer(Map.of("group.id", "dumped-group"))) {
            consumer.commitSync(Map.of(new TopicPartition(TOPIC, 0), new OffsetAndMetadata(77)));
        }
        CLUSTER.broker(0).stop();
    }

    @Test
    void segmentsHoldEveryRecordInValidBatches() {
        assertThat(dump(TOPIC, ".log", "--print-data-log"))
                .contains("isvalid: true")
                .doesNotContain("isvalid: false", "invalid bytes")
                .satisfies(dump -> assertThat(Pattern.compile("payload: (\\S+)")
                                .matcher(dump)
                                .results()
                                .map(payload -> payload.group(1)))
                        .containsExactlyElementsOf(VALUES));
        assertThat(files(TOPIC, ".log")).hasSizeGreaterThan(2);
    }

    @Test
    void indexesAgreeWithTheSegments() {
        assertThat(dump(TOPIC, ".index")).containsPattern("offset: [1-9]\\d* position: [1-9]");
        assertThat(dump(TOPIC, ".timeindex")).containsPattern("timestamp: [1-9]\\d* offset: [1-9]");
    }

    @Test
    void snapshotsHoldTheProducersLastSequence() {
        assertThat(dump(TOPIC, ".snapshot")).contains("lastSequence: 99");
    }

    @Test
    void committedOffsetsDecode() {
        assertThat(dump("__consumer_offsets", ".log", "--offsets-decoder")).contains("dumped-group", "\"offset\":77");
    }

    private static List<Path> files(String topic, String suffix) {
        return Folders.list(new Segments(CLUSTER.broker(0), topic, 0).folder(), suffix);
    }

    /** The tool reports a mismatch on standard error, and still exits with 0. */
    private static String dump(String topic, String suffix, String... options) {
        String files = files(topic, suffix).stream().map(Path::toString).collect(joining(","));
        Outcome outcome = ApacheKafka.V3
                .tool("kafka.tools.DumpLogSegments", "--files", files, List.of(options))
                .run()
                .assertSucceeded();
        assertThat(outcome.stderr()).isEmpty();
        return outcome.stdout();
    }
}
