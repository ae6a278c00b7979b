package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes the data that a row then works on. */
final class Fill {
    /** Lingering fills every batch to the default size, so each server gets the same batches however fast it is. */
    private static final Map<String, Object> FULL_BATCHES = Map.of("linger.ms", 1_000);

    private Fill() {}

    /** Returns right after the last acknowledgement. */
    static void with(Clients clients, int count, IntFunction<ProducerRecord<byte[], byte[]>> recordAt) {
        var acknowledged = new AtomicInteger();
        Callback counter = (position, failure) -> acknowledged.addAndGet(failure == null ? 1 : 0);
        try (var producer = clients.producer(FULL_BATCHES)) {
            for (int offset = 0; offset < count; offset++) {
                producer.send(recordAt.apply(offset), counter);
            }
        }
        assertThat(acknowledged).as("records acknowledged").hasValue(count);
    }
}
