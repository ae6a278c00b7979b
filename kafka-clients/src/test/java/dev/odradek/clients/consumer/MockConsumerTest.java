package dev.odradek.clients.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.WakeupException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MockConsumerTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    @Test
    void returnsTheAddedRecordsFromThePositionOnAndKeepsCommits() {
        var consumer = new MockConsumer<String, String>(OffsetResetStrategy.EARLIEST);
        consumer.subscribe(List.of("t"));
        consumer.updateBeginningOffsets(Map.of(PARTITION, 1L));
        consumer.schedulePollTask(() -> {
            consumer.rebalance(List.of(PARTITION));
            IntStream.range(0, 3)
                    .forEach(offset -> consumer.addRecord(new ConsumerRecord<>("t", 0, offset, null, "v")));
        });
        consumer.schedulePollTask(consumer::wakeup);

        var records = consumer.poll(Duration.ZERO);
        consumer.commitSync();

        assertThat(records).extracting(ConsumerRecord::offset).containsExactly(1L, 2L);
        assertThat(consumer.committed(PARTITION))
                .isEqualTo(new OffsetAndMetadata(3))
                .isEqualTo(records.nextOffsets().get(PARTITION));
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO)).isInstanceOf(WakeupException.class);
    }
}
