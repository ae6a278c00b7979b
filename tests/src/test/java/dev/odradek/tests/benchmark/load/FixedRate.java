package dev.odradek.tests.benchmark.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Produces by a timetable. A record's latency runs from when it was due until its acknowledgement, so a stall counts
 * for all the records that it kept from being sent. Until the first mark, the records that a cold JVM misses are left
 * out, so that their backlog does not outlast the warm-up.
 *
 * <p>Options: topic, bytes, records-per-ms, and those of {@link ColdReader} if there is to be one. Readings: those of
 * {@link Delays}, and again with {@link #BESIDE_READER} in front.
 */
public final class FixedRate {
    public static final String BESIDE_READER = "beside-";

    private static final long TICK_NS = MILLISECONDS.toNanos(1);
    private static final long MAX_WARM_UP_ARREARS_NS = MILLISECONDS.toNanos(100);

    private final Arguments arguments;
    private final ColdReader reader;
    private final Delays alone = new Delays();
    private final Delays besideReader = new Delays();
    private final Delays ignored = new Delays();
    private volatile boolean warm;
    private volatile boolean stopped;

    private FixedRate(Arguments arguments) {
        this.arguments = arguments;
        this.reader = arguments.text("old-topic") == null ? null : new ColdReader(arguments);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var load = new FixedRate(new Arguments(args));
        var producer = new Thread(load::produce);
        producer.start();
        Marks.answer(load::readings);
        load.stopped = true;
        producer.join();
    }

    private Map<String, Double> readings() {
        warm = true;
        Map<String, Double> readings = new HashMap<>(alone.readings(""));
        if (reader != null) {
            readings.putAll(besideReader.readings(BESIDE_READER));
            readings.put(ColdReader.BYTES_READ, reader.onMark());
        }
        return readings;
    }

    private void produce() {
        String topic = arguments.text("topic");
        byte[][] values = Values.ofSize(arguments.number("bytes"));
        int recordsPerTick = arguments.number("records-per-ms");
        try (var producer = new KafkaProducer<>(
                arguments.clientSettings(Map.of()), new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.partitionsFor(topic);
            int sent = 0;
            for (long dueNs = System.nanoTime(); !stopped; dueNs += TICK_NS) {
                if (!warm && System.nanoTime() - dueNs > MAX_WARM_UP_ARREARS_NS) {
                    dueNs = System.nanoTime();
                }
                sleepUntil(dueNs);
                Callback timing = timingFrom(dueNs);
                for (int i = 0; i < recordsPerTick; i++) {
                    producer.send(new ProducerRecord<>(topic, values[sent++ % values.length]), timing);
                }
            }
        }
    }

    private Callback timingFrom(long dueNs) {
        Delays delays = switch (reader == null ? ColdReader.Phase.RESTING : ColdReader.phaseAt(dueNs)) {
            case READING -> besideReader;
            case SETTLING -> ignored;
            case RESTING -> alone;
        };
        return (position, failure) -> {
            if (failure != null) {
                Marks.fail("A record was not stored: " + failure);
            }
            delays.endNow(dueNs);
        };
    }

    static void sleepUntil(long dueNs) {
        for (long leftNs; (leftNs = dueNs - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(leftNs);
        }
    }
}
