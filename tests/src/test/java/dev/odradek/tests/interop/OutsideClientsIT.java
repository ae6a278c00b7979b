package dev.odradek.tests.interop;

import static dev.odradek.tests.interop.OutsideClient.FIELD_END;
import static dev.odradek.tests.interop.OutsideClient.RECORD_END;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Other people's clients produce with every codec that they have, and consume in a group, byte for byte. */
class OutsideClientsIT {
    private static final int PARTITIONS = 3;
    private static final List<String> HEADERS = List.of("origin=test", "trace=0af7651916cd43dd");

    private final Cluster cluster = Cluster.shared();
    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource(names = {"JAVA_3", "JAVA_4"})
    void apachesJavaClientGetsBackWhatItSent(OutsideClient client) {
        assertRoundTrip(client);
    }

    @Tag("other-clients")
    @ParameterizedTest
    @EnumSource(names = {"KCAT", "KAFKA_PYTHON", "KAFKAJS"})
    void aClientInAnotherLanguageGetsBackWhatItSent(OutsideClient client) {
        assertRoundTrip(client);
    }

    private void assertRoundTrip(OutsideClient client) {
        String topic = "round-trip-" + client.name();
        cluster.clients().createTopic(topic, PARTITIONS);
        List<String> sent = new ArrayList<>();
        client.codecs().forEach(codec -> sent.addAll(produce(client, topic, codec)));

        // A client that finds a broker too old for a codec may quietly send without it.
        assertThat(storedCodecs(topic)).containsAll(client.codecs());
        assertSameInOrder(
                cluster.clients().readAll(topic).stream()
                        .map(JavaClientDriver::describe)
                        .toList(),
                sent);
        assertSameInOrder(consume(client, topic, sent.size()), sent);

        // The group's next member starts from the offsets that the first one committed.
        List<String> later = produce(client, topic, "none");
        assertSameInOrder(consume(client, topic, later.size()), later);
    }

    /** Returns the records as a consumer should print them. */
    private List<String> produce(OutsideClient client, String topic, String codec) {
        List<String> records = IntStream.range(0, 200)
                .mapToObj(i -> "key\0\u00ff" + i % 20 + FIELD_END + value(i == 100 ? 30_000 : 1 + random.nextInt(200)))
                .toList();
        String input = records.stream().map(record -> record + RECORD_END).collect(joining());
        client.producer(cluster.bootstrapServers(), topic, codec, HEADERS)
                .run(input.getBytes(ISO_8859_1))
                .assertSucceeded();
        return records.stream()
                .map(record -> record + FIELD_END + String.join(",", HEADERS))
                .toList();
    }

    /** Any bytes at all, repeated so that compressing them pays. */
    private String value(int randomBytes) {
        byte[] bytes = new byte[randomBytes];
        random.nextBytes(bytes);
        return new String(bytes, ISO_8859_1).repeat(4);
    }

    private List<String> consume(OutsideClient client, String topic, int count) {
        byte[] output = client.consumer(cluster.bootstrapServers(), topic, "readers-of-" + topic, count)
                .run()
                .assertSucceeded()
                .stdoutBytes();
        return List.of(new String(output, ISO_8859_1).split(RECORD_END, 0));
    }

    private List<String> storedCodecs(String topic) {
        List<String> codecs = new ArrayList<>();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            new Segments(cluster.broker(0), topic, partition)
                    .batches()
                    .forEach(batch -> codecs.add(batch.compressionType().name));
        }
        return codecs;
    }

    /** Order is promised within a partition, and so for each key. */
    private static void assertSameInOrder(List<String> received, List<String> sent) {
        assertThat(received.size()).isEqualTo(sent.size());
        assertThat(byKey(received)).isEqualTo(byKey(sent));
    }

    private static Map<String, List<String>> byKey(List<String> records) {
        return records.stream().collect(groupingBy(record -> record.substring(0, record.indexOf(FIELD_END))));
    }
}
