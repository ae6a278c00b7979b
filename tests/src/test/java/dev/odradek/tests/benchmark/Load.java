package dev.odradek.tests.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A process that produces, consumes or commits as fast as it can, and fails on any refused or wrong record. It is one file that
 * needs only a client, so that it also runs on ours once its imports are changed.
 *
 * <p>Arguments: produce|consume|transact BOOTSTRAP TOPIC RECORD_BYTES THREADS WARM_UP_S MEASURE_S BROKER_PID,... [KEY=VALUE]...
 */
public final class Load {
    static final int RECORDS_IN_A_TRANSACTION = 5;

    private static final int DISTINCT_VALUES = 256;
    private static final int BYTES_TO_REREAD = 500_000_000;

    private final Map<String, Object> connection = new HashMap<>();
    private final String topic;
    private final byte[][] values;
    private final AtomicLong done = new AtomicLong();
    private final Callback count = (position, failure) -> {
        if (failure != null) {
            fail("A record was not stored: " + failure);
        }
        done.incrementAndGet();
    };
    private volatile boolean stopped;

    private Load(String bootstrap, String topic, int recordBytes) {
        connection.put("bootstrap.servers", bootstrap);
        this.topic = topic;
        values = new byte[DISTINCT_VALUES][recordBytes];
        Arrays.stream(values).forEach(new Random(1)::nextBytes);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(failure.toString()));
        var load = new Load(args[1], args[2], Integer.parseInt(args[3]));
        List<ProcessHandle> brokers = Arrays.stream(args[7].split(","))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
        Arrays.stream(args)
                .skip(8)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> load.connection.put(pair[0], pair[1]));
        Map<String, Object> settings = new HashMap<>(load.connection);
        if (args[0].equals("transact")) {
            settings.put("transactional.id", load.topic);
        }
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        Runnable work = () -> load.produce(producer);
        if (args[0].equals("consume")) {
            for (int sent = 0; sent < BYTES_TO_REREAD / load.values[0].length; sent += DISTINCT_VALUES) {
                load.sendEachValue(producer);
            }
            producer.close();
            work = load::consume;
        } else if (args[0].equals("transact")) {
            producer.initTransactions();
            work = () -> load.transact(producer);
        }
        List<Thread> threads = new ArrayList<>();
        for (int left = Integer.parseInt(args[4]); left > 0; left--) {
            threads.add(new Thread(work));
        }
        threads.forEach(Thread::start);
        SECONDS.sleep(Integer.parseInt(args[5]));
        long[] start = load.read(brokers);
        SECONDS.sleep(Integer.parseInt(args[6]));
        long[] end = load.read(brokers);
        load.stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
        producer.close();
        for (int i = 0; i < start.length; i++) {
            System.out.print((end[i] - start[i]) + " ");
        }
        System.out.println(load.done);
    }

    /** In the order of {@code Measured}. */
    private long[] read(List<ProcessHandle> brokers) {
        long brokerCpuNs = brokers.stream().mapToLong(Load::cpuNs).sum();
        return new long[] {done.get(), System.nanoTime(), brokerCpuNs, cpuNs(ProcessHandle.current())};
    }

    private static long cpuNs(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private void produce(KafkaProducer<byte[], byte[]> producer) {
        while (!stopped) {
            sendEachValue(producer);
        }
    }

    /** A record counts once it is committed. A commit fails if any of its records did. */
    private void transact(KafkaProducer<byte[], byte[]> producer) {
        while (!stopped) {
            producer.beginTransaction();
            for (int i = 0; i < RECORDS_IN_A_TRANSACTION; i++) {
                producer.send(new ProducerRecord<>(topic, values[i]));
            }
            producer.commitTransaction();
            done.addAndGet(RECORDS_IN_A_TRANSACTION);
        }
    }

    private void sendEachValue(KafkaProducer<byte[], byte[]> producer) {
        for (byte[] value : values) {
            producer.send(new ProducerRecord<>(topic, value), count);
        }
    }

    /** Reads the topic over and over. A short wait keeps the poll at its end from stalling the next lap. */
    private void consume() {
        long stored = done.getAndSet(0);
        Map<String, Object> settings = new HashMap<>(connection);
        settings.put("fetch.max.wait.ms", 10);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            while (!stopped) {
                consumer.seekToBeginning(partitions);
                for (long lapEnd = done.get() + stored; done.get() < lapEnd && !stopped; ) {
                    done.addAndGet(check(consumer.poll(Duration.ofMillis(100))));
                }
            }
        }
    }

    private int check(Iterable<ConsumerRecord<byte[], byte[]>> records) {
        int seen = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.value().length != values[0].length) {
                fail("The record at offset " + record.offset() + " has " + record.value().length + " bytes");
            }
            seen++;
        }
        return seen;
    }

    private static void fail(String problem) {
        System.err.println(problem);
        Runtime.getRuntime().halt(1);
    }
}
