package dev.odradek.clients.consumer;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FindCoordinatorResponse;
import dev.odradek.protocol.message.OffsetFetchResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** Polls a consumer on the test's thread while the test plays the broker. */
@Timeout(60)
abstract class ScriptedConsumerTest {
    static final TopicPartition PARTITION = new TopicPartition("topic", 0);

    @AutoClose
    final ScriptedBroker broker = new ScriptedBroker();

    final List<String> values = new ArrayList<>();
    KafkaConsumer<String, String> consumer;

    void start(Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", broker.address().toString());
        settings.put("retry.backoff.ms", 1);
        broker.always(
                ApiKey.FIND_COORDINATOR,
                () -> new FindCoordinatorResponse()
                        .host(broker.address().host())
                        .port(broker.address().port()));
        consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    @AfterEach
    void close() {
        if (consumer != null) {
            consumer.close(Duration.ZERO);
        }
    }

    void pollUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            consumer.poll(Duration.ofMillis(5)).forEach(record -> values.add(record.value()));
        }
    }

    ScriptedBroker.Call pollUntilAsked(ScriptedBroker asked, ApiKey api) {
        FutureTask<ScriptedBroker.Call> call = new FutureTask<>(() -> asked.next(api));
        new Thread(call).start();
        pollUntil(call::isDone);
        return assertDoesNotThrow(() -> call.get());
    }

    void commitIs(OffsetFetchResponse.Partition committed) {
        broker.always(
                ApiKey.OFFSET_FETCH,
                () -> new OffsetFetchResponse()
                        .topics(List.of(
                                new OffsetFetchResponse.Topic().name("topic").partitions(List.of(committed)))));
    }
}
