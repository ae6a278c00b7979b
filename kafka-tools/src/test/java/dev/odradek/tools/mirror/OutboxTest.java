package dev.odradek.tools.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.producer.MockProducer;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.serialization.ByteArraySerializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final TopicPartition FIRST = new TopicPartition("orders", 0);
    private static final TopicPartition SECOND = new TopicPartition("orders", 1);

    private final MockProducer<byte[], byte[]> producer =
            new MockProducer<>(false, new ByteArraySerializer(), new ByteArraySerializer());
    private final List<String> warnings = new ArrayList<>();
    private final Failures failures = new Failures(true, warnings::add);
    private final Outbox outbox = new Outbox(producer, failures);

    @Test
    void aRefusedRecordIsSkippedAndReported() {
        send(FIRST, 7);
        producer.errorNext(new RecordTooLargeException("too large"));
        assertThat(outbox.settle()).hasValue(Map.of());
        assertThat(warnings).containsExactly("Skipped offset 7 of orders-0 (1 so far): too large.");
    }

    @Test
    void aTargetThatIsAwayCostsNoRecordEvenWhenSkipping() {
        send(FIRST, 7);
        send(FIRST, 8);
        send(FIRST, 9);
        producer.completeNext();
        producer.errorNext(new TimeoutException("no answer"));
        send(SECOND, 3);

        assertThat(outbox.settle()).hasValue(Map.of(FIRST, 8L, SECOND, 3L));
        assertThat(producer.history()).hasSize(3);
        assertThat(failures.fatal().orElseThrow()).startsWith("Cannot deliver offset 8 of orders-0: no answer.");
    }

    private void send(TopicPartition from, long offset) {
        outbox.send(from, new ConsumerRecord<>(from.topic(), from.partition(), offset, null, new byte[1]), null);
    }
}
