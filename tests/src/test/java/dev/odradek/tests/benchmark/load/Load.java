package dev.odradek.tests.benchmark.load;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Produces, consumes or commits as fast as it can, and fails on any refused, missing or wrong record. All its use of a
 * client is in this file, so that it also runs on ours once its imports are changed.
 *
 * <p>Options: mode (produce, consume or transact), topic, bytes, threads. Reading: records.
 */
public final class Load {
    public static final int RECORDS_IN_A_TRANSACTION = 5;

    private static final int BYTES_TO_REREAD = 500_000_000;
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration TIME_TO_REPLICATE = Duration.ofMinutes(1);

    private final Arguments arguments;
    private final String topic;
    private final byte[][] values;
    private final AtomicLong done = new AtomicLong();
    private final Callback count = (position, failure) -> {
        if (failure != null) {
            Marks.fail("A record was not stored: " + failure);
        }
        done.incrementAndGet();
    };
    private volatile boolean stopped;

    private Load(Arguments arguments) {
        this.arguments = arguments;
        topic = arguments.text("topic");
        values = Values.ofSize(arguments.number("bytes"));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var load = new Load(new Arguments(args));
        switch (load.arguments.text("mode")) {
            case "produce" -> load.produce();
            case "transact" -> load.transact();
            default -> load.consume();
        }
    }

    private void produce() throws IOException, InterruptedException {
        try (var producer = producer(Map.of())) {
            repeat(() -> sendEachValue(producer));
        }
        try (var consumer = consumer(Map.of())) {
            awaitAllDone(() -> consumer.endOffsets(consumer.assignment()).values().stream()
                    .mapToLong(end -> end)
                    .sum());
        }
    }

    /** A record counts once it is committed. A commit fails if any of its records did. */
    private void transact() throws IOException, InterruptedException {
        try (var producer = producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            repeat(() -> {
                producer.beginTransaction();
                for (int i = 0; i < RECORDS_IN_A_TRANSACTION; i++) {
                    producer.send(new ProducerRecord<>(topic, values[i]));
                }
                producer.commitTransaction();
                done.addAndGet(RECORDS_IN_A_TRANSACTION);
            });
        }
        try (var consumer = consumer(Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest"))) {
            var read = new AtomicLong();
            awaitAllDone(() -> read.addAndGet(check(consumer.poll(POLL))));
        }
    }

    /** Reads the topic over and over. A short wait keeps the poll at its end from stalling the next lap. */
    private void consume() throws IOException, InterruptedException {
        try (var producer = producer(Map.of())) {
            for (int sent = 0; sent < BYTES_TO_REREAD / values[0].length; sent += values.length) {
                sendEachValue(producer);
            }
        }
        long stored = done.getAndSet(0);
        try (var consumer = consumer(Map.of("fetch.max.wait.ms", 10))) {
            repeat(() -> {
                consumer.seekToBeginning(consumer.assignment());
                for (long lapEnd = done.get() + stored; done.get() < lapEnd && !stopped; ) {
                    done.addAndGet(check(consumer.poll(POLL)));
                }
            });
        }
    }

    private void repeat(Runnable step) throws IOException, InterruptedException {
        List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                    while (!stopped) {
                        step.run();
                    }
                }))
                .limit(arguments.number("threads"))
                .toList();
        threads.forEach(Thread::start);
        var reported = new AtomicLong();
        Marks.answer(() -> {
            long records = done.get();
            return Map.of("records", records - reported.getAndSet(records));
        });
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void sendEachValue(KafkaProducer<byte[], byte[]> producer) {
        for (byte[] value : values) {
            producer.send(new ProducerRecord<>(topic, value), count);
        }
    }

    private int check(Iterable<ConsumerRecord<byte[], byte[]>> records) {
        int seen = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.value().length != values[0].length) {
                Marks.fail("The record at offset " + record.offset() + " has " + record.value().length + " bytes");
            }
            seen++;
        }
        return seen;
    }

    /** Below acks=all, records become visible after they count as done. */
    private void awaitAllDone(LongSupplier stored) {
        Instant deadline = Instant.now().plus(TIME_TO_REPLICATE);
        for (long found; (found = stored.getAsLong()) != done.get(); ) {
            if (found > done.get() || Instant.now().isAfter(deadline)) {
                Marks.fail("The topic has " + found + " records, but " + done + " were acknowledged");
            }
        }
    }

    private KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
        return new KafkaProducer<>(
                arguments.clientSettings(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    private KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> settings) {
        var consumer = new KafkaConsumer<>(
                arguments.clientSettings(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList());
        return consumer;
    }
}
