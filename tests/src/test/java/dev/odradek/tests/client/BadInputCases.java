package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.errors.RecordDeserializationException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.SerializationException;
import dev.odradek.common.serialization.IntegerDeserializer;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.tests.harness.Cluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

abstract class BadInputCases extends Cases {
    BadInputCases(Cluster cluster) {
        super(cluster);
    }

    @ParameterizedTest
    @CsvSource({
        "acks, most",
        "linger.ms, -1",
        "compression.type, rar",
        "batch.size, big",
        "value.serializer, no.Such",
        "partitioner.class, java.lang.String",
        "bootstrap.servers, nowhere"
    })
    void aWrongProducerSettingIsNamedAtConstruction(String key, String value) {
        assertThatThrownBy(() -> producer(key, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(key);
    }

    @ParameterizedTest
    @CsvSource({
        "auto.offset.reset, first",
        "max.poll.records, 0",
        "enable.auto.commit, yes",
        "key.deserializer, no.Such",
        "partition.assignment.strategy, fair"
    })
    void aWrongConsumerSettingIsNamedAtConstruction(String key, String value) {
        assertThatThrownBy(() -> consumer("group.id", topic, key, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(key);
    }

    @ParameterizedTest
    @CsvSource({"1000, 100000", "100000, 1000"})
    void aRecordTooLargeForTheProducerOrTheTopicFailsAlone(int maxRequestBytes, String maxBatchBytes) {
        create(new NewTopic(topic, 1, (short) 2).configs(Map.of("max.message.bytes", maxBatchBytes)));
        var producer = producer("max.request.size", maxRequestBytes);

        var sent = Stream.of("a", "x".repeat(2000), "b", "c")
                .map(value -> producer.send(new ProducerRecord<>(topic, value)))
                .toList();

        assertThatThrownBy(sent.get(1)::get).hasCauseInstanceOf(RecordTooLargeException.class);
        assertThat(values(3, reader())).containsExactly("a", "b", "c");
    }

    @Test
    void aBatchThatTheBrokerRefusesDoesNotStopThoseBehindIt() throws Exception {
        create(new NewTopic(topic, 1, (short) 2).configs(Map.of("max.message.bytes", "1000")));
        var producer = producer("batch.size", 0);
        producer.send(new ProducerRecord<>(topic, "first")).get();

        var refused = producer.send(new ProducerRecord<>(topic, "x".repeat(2000)));
        var behind = Stream.generate(() -> producer.send(new ProducerRecord<>(topic, "behind")))
                .limit(4)
                .toList();

        assertThatThrownBy(refused::get).hasCauseInstanceOf(RecordTooLargeException.class);
        assertThat(behind).extracting(sent -> sent.get().offset()).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aRecordThatCannotBeSerializedFailsAlone() {
        createTopic(1);
        try (var producer = new KafkaProducer<String, Object>(
                settings("key.serializer", StringSerializer.class, "value.serializer", StringSerializer.class))) {
            producer.send(new ProducerRecord<>(topic, "a"));
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>(topic, 42)))
                    .isInstanceOf(SerializationException.class);
            producer.send(new ProducerRecord<>(topic, "b"));
        }

        assertThat(values(2, reader())).containsExactly("a", "b");
    }

    @Test
    void aRecordThatCannotBeDeserializedSaysWhereItIsAndCanBeSkipped() {
        createTopic(1);
        write(first, "\0\0\0\1", "not four bytes", "\0\0\0\3");
        try (var consumer = new KafkaConsumer<>(
                settings("auto.offset.reset", "earliest"), new StringDeserializer(), new IntegerDeserializer())) {
            consumer.assign(List.of(first));

            assertThat(values(1, consumer)).containsExactly(1);
            assertThatThrownBy(() -> pollOn(consumer))
                    .isInstanceOfSatisfying(RecordDeserializationException.class, bad -> {
                        assertThat(bad.topicPartition()).isEqualTo(first);
                        assertThat(bad.offset()).isOne();
                    });
            assertThat(consumer.position(first)).isOne();
            consumer.seek(first, 2);
            assertThat(values(1, consumer)).containsExactly(3);
        }
    }
}
