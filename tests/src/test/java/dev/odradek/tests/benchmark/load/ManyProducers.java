package dev.odradek.tests.benchmark.load;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Producers that send records with random keys as fast as they can, each to every broker.
 *
 * <p>Options: those of {@link Subject}, producers, bytes. Reading: records.
 */
public final class ManyProducers {
    private ManyProducers() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var arguments = new Arguments(args);
        var subject = Subject.of(arguments);
        byte[][] values = Values.ofSize(arguments.number("bytes"));
        var acknowledged = new LongAdder();
        Callback count = Crowd.countingIn(acknowledged);
        List<KafkaProducer<byte[], byte[]>> producers = Stream.generate(subject::producer)
                .limit(arguments.number("producers"))
                .toList();
        producers.forEach(producer -> producer.partitionsFor(subject.topic()));

        var crowd = new Crowd(producers, producer -> {
            var random = ThreadLocalRandom.current();
            byte[] key =
                    ByteBuffer.allocate(Long.BYTES).putLong(random.nextLong()).array();
            producer.send(new ProducerRecord<>(subject.topic(), key, values[random.nextInt(values.length)]), count);
        });
        Marks.answer(Crowd.growthOf("records", acknowledged));
        crowd.stop();

        producers.forEach(KafkaProducer::flush);
        producers.forEach(producer -> requireConnectedToEachLeader(producer, subject.topic()));
        subject.requireStored(acknowledged.sum());
    }

    private static void requireConnectedToEachLeader(KafkaProducer<byte[], byte[]> producer, String topic) {
        Set<String> nodes = producer.metrics().keySet().stream()
                .map(metric -> metric.tags().getOrDefault("node-id", ""))
                .collect(toSet());
        if (!producer.partitionsFor(topic).stream()
                .allMatch(
                        partition -> nodes.contains("node-" + partition.leader().id()))) {
            Marks.fail("A producer has spoken only to " + nodes);
        }
    }
}
