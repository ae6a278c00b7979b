package dev.odradek.tests.security;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** {@code TOPIC FILE...}: with each file of settings, sends its name, on whichever Apache client is on the class path. */
final class LoginDriver {
    private LoginDriver() {}

    public static void main(String[] args) throws IOException, ExecutionException, InterruptedException {
        for (String file : List.of(args).subList(1, args.length)) {
            var settings = new Properties();
            try (Reader reader = Files.newBufferedReader(Path.of(file))) {
                settings.load(reader);
            }
            try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                producer.send(new ProducerRecord<>(args[0], file)).get();
            }
        }
    }
}
