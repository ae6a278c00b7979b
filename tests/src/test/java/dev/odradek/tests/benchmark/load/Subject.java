package dev.odradek.tests.benchmark.load;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The topic that a {@link Crowd} works on, and the source of its clients. Options: topic, partitions. */
record Subject(Arguments arguments, String topic, List<TopicPartition> partitions) {
    /** Returns once every partition has a leader that answers. */
    static Subject of(Arguments arguments) {
        String topic = arguments.text("topic");
        var subject = new Subject(
                arguments,
                topic,
                IntStream.range(0, arguments.number("partitions"))
                        .mapToObj(partition -> new TopicPartition(topic, partition))
                        .toList());
        subject.requireStored(0);
        return subject;
    }

    KafkaProducer<byte[], byte[]> producer() {
        return new KafkaProducer<>(
                arguments.clientSettings(Map.of()), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer in the topic's group of that number. It has not subscribed yet. */
    KafkaConsumer<byte[], byte[]> consumerIn(int group) {
        return consumer(Map.of("group.id", topic + "-group-" + group));
    }

    void requireStored(long records) {
        try (var consumer = consumer(Map.of())) {
            long stored = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(end -> end)
                    .sum();
            if (stored != records) {
                Marks.fail("The topic has " + stored + " records, but " + records + " were acknowledged");
            }
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> settings) {
        return new KafkaConsumer<>(
                arguments.clientSettings(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
