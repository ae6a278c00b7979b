package dev.odradek.tests.interop;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * A process that is a member of one group for each assignor, named after it, until its input ends. It prints {@code
 * GROUP read PARTITION OFFSET} and {@code GROUP gained|yielded PARTITION TIME}.
 *
 * <p>Arguments: BOOTSTRAP TOPIC SESSION_TIMEOUT_MS ASSIGNOR...
 */
public final class GroupReader implements ConsumerRebalanceListener {
    private static volatile boolean stopped;

    private final String group;

    private GroupReader(String group) {
        this.group = group;
    }

    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Arrays.stream(args)
                .skip(3)
                .forEach(assignor ->
                        new Thread(() -> new GroupReader(assignor).read(args[0], args[1], args[2])).start());
        System.in.readAllBytes();
        stopped = true;
    }

    private void read(String bootstrap, String topic, String sessionTimeoutMs) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                bootstrap,
                "group.id",
                group,
                "partition.assignment.strategy",
                "org.apache.kafka.clients.consumer." + group + "Assignor",
                "auto.offset.reset",
                "earliest",
                "session.timeout.ms",
                sessionTimeoutMs,
                "heartbeat.interval.ms",
                200,
                "fetch.max.wait.ms",
                100);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic), this);
            while (!stopped) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> print("read", record.partition(), record.offset()));
            }
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> print("gained", partition.partition(), Instant.now()));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> print("yielded", partition.partition(), Instant.now()));
    }

    private void print(String event, int partition, Object detail) {
        System.out.println(group + " " + event + " " + partition + " " + detail);
    }
}
