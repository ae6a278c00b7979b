package dev.odradek.tests.interop;

import static dev.odradek.tests.interop.OutsideClient.FIELD_END;
import static dev.odradek.tests.interop.OutsideClient.RECORD_END;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Produces or consumes with whichever Apache client is on the class path, as {@link OutsideClient} describes. */
final class JavaClientDriver {
    private JavaClientDriver() {}

    public static void main(String[] args) throws IOException, ExecutionException, InterruptedException {
        if (args[0].equals("produce")) {
            produce(args[1], args[2], args[3], List.of(args).subList(4, args.length));
        } else {
            consume(args[1], args[2], args[3], Integer.parseInt(args[4]));
        }
    }

    private static void produce(String servers, String topic, String codec, List<String> headers)
            throws IOException, ExecutionException, InterruptedException {
        Map<String, Object> settings = Map.of("bootstrap.servers", servers, "compression.type", codec);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            List<Future<?>> sent = new ArrayList<>();
            for (String text : new String(System.in.readAllBytes(), ISO_8859_1).split(RECORD_END, 0)) {
                String[] fields = text.split(FIELD_END, 2);
                var record =
                        new ProducerRecord<>(topic, fields[0].getBytes(ISO_8859_1), fields[1].getBytes(ISO_8859_1));
                for (String header : headers) {
                    String[] nameAndValue = header.split("=", 2);
                    record.headers().add(nameAndValue[0], nameAndValue[1].getBytes(UTF_8));
                }
                sent.add(producer.send(record));
            }
            for (Future<?> acknowledgement : sent) {
                acknowledgement.get();
            }
        }
    }

    private static void consume(String servers, String topic, String group, int count) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                servers,
                "group.id",
                group,
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                100);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of(topic));
            int left = count;
            while (left > 0) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    System.out.writeBytes((describe(record) + RECORD_END).getBytes(ISO_8859_1));
                    left--;
                }
            }
            consumer.commitSync();
        }
        System.out.flush();
    }

    /** One character for each byte. */
    static String describe(ConsumerRecord<byte[], byte[]> record) {
        var headers = new StringJoiner(",");
        record.headers().forEach(header -> headers.add(header.key() + "=" + new String(header.value(), ISO_8859_1)));
        return String.join(
                FIELD_END,
                new String(record.key(), ISO_8859_1),
                new String(record.value(), ISO_8859_1),
                headers.toString());
    }
}
