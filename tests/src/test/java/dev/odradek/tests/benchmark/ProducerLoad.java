package dev.odradek.tests.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A process that sends records without keys as fast as Apache's producer can, and fails if any is refused.
 *
 * <p>Arguments: TOPIC RECORD_BYTES WARM_UP_S MEASURE_S BROKER_PID,... KEY=VALUE... It prints the records acknowledged,
 * the nanoseconds passed and the brokers' CPU nanoseconds while measuring, and then the records acknowledged in all.
 */
final class ProducerLoad {
    private static final int DISTINCT_VALUES = 256;

    private final AtomicLong acknowledged = new AtomicLong();
    private final Callback count = (position, failure) -> {
        if (failure != null) {
            System.err.println("A record was not stored: " + failure);
            Runtime.getRuntime().halt(1);
        }
        acknowledged.incrementAndGet();
    };
    private final byte[][] values;
    private final String topic;

    private ProducerLoad(String topic, int recordBytes) {
        this.topic = topic;
        values = new byte[DISTINCT_VALUES][recordBytes];
        Arrays.stream(values).forEach(new Random(1)::nextBytes);
    }

    public static void main(String[] args) {
        var load = new ProducerLoad(args[0], Integer.parseInt(args[1]));
        List<ProcessHandle> brokers = Arrays.stream(args[4].split(","))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
        Map<String, Object> settings = new HashMap<>();
        Arrays.stream(args, 5, args.length).map(arg -> arg.split("=", 2)).forEach(kv -> settings.put(kv[0], kv[1]));

        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            load.send(producer, Integer.parseInt(args[2]));
            Reading start = load.read(brokers);
            load.send(producer, Integer.parseInt(args[3]));
            Reading end = load.read(brokers);
            producer.flush();
            System.out.printf(
                    "%s %s %s %s%n",
                    end.records - start.records, end.timeNs - start.timeNs, end.cpuNs - start.cpuNs, load.acknowledged);
        }
    }

    private record Reading(long cpuNs, long records, long timeNs) {}

    private Reading read(List<ProcessHandle> brokers) {
        long cpuNs = brokers.stream()
                .mapToLong(
                        broker -> broker.info().totalCpuDuration().orElseThrow().toNanos())
                .sum();
        return new Reading(cpuNs, acknowledged.get(), System.nanoTime());
    }

    private void send(KafkaProducer<byte[], byte[]> producer, int seconds) {
        long deadlineNs = System.nanoTime() + SECONDS.toNanos(seconds);
        while (System.nanoTime() - deadlineNs < 0) {
            for (byte[] value : values) {
                producer.send(new ProducerRecord<>(topic, value), count);
            }
        }
    }
}
