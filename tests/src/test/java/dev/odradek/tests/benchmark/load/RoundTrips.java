package dev.odradek.tests.benchmark.load;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Times one record after the other, from its send until a consumer has it.
 *
 * <p>Options: topic, bytes. Readings: those of {@link Delays}.
 */
public final class RoundTrips {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Delays delays = new Delays();
    private volatile boolean stopped;

    private RoundTrips() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var trips = new RoundTrips();
        var traveller = new Thread(() -> trips.repeat(new Arguments(args)));
        traveller.start();
        Marks.answer(() -> trips.delays.readings(""));
        trips.stopped = true;
        traveller.join();
    }

    private void repeat(Arguments arguments) {
        String topic = arguments.text("topic");
        byte[][] values = Values.ofSize(arguments.number("bytes"));
        Map<String, Object> settings = arguments.clientSettings(Map.of());
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
                var consumer =
                        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            var partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            for (int offset = 0; !stopped; offset++) {
                byte[] value = values[offset % values.length];
                long sentNs = System.nanoTime();
                producer.send(new ProducerRecord<>(topic, value));
                List<ConsumerRecord<byte[], byte[]>> received =
                        consumer.poll(PATIENCE).records(partition);
                delays.endNow(sentNs);
                if (received.size() != 1 || !Arrays.equals(received.get(0).value(), value)) {
                    Marks.fail("In place of the record at offset " + offset + " came " + received);
                }
            }
        }
    }
}
