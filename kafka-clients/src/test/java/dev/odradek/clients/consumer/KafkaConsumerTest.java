package dev.odradek.clients.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.errors.InconsistentGroupProtocolException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.WakeupException;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FindCoordinatorResponse;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.OffsetFetchResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KafkaConsumerTest {
    private static final TopicPartition PARTITION = new TopicPartition("topic", 0);
    private static final Duration LONG = Duration.ofMinutes(5);

    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    private KafkaConsumer<String, String> consumer(Map<String, ?> more) {
        Map<String, Object> settings =
                new HashMap<>(Map.of("bootstrap.servers", broker.address().toString()));
        settings.putAll(more);
        broker.always(
                ApiKey.FIND_COORDINATOR,
                () -> new FindCoordinatorResponse()
                        .host(broker.address().host())
                        .port(broker.address().port()));
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    @Test
    void aDeserializerThatFailsToCloseDoesNotKeepTheOtherOpen() {
        List<String> closed = new ArrayList<>();
        Function<String, StringDeserializer> failing = name -> new StringDeserializer() {
            @Override
            public void close() {
                closed.add(name);
                throw new IllegalStateException("cannot close the deserializer of " + name);
            }
        };
        Map<String, Object> settings =
                Map.of("bootstrap.servers", ScriptedBroker.vacatedAddress().toString());

        new KafkaConsumer<>(settings, failing.apply("keys"), failing.apply("values")).close();

        assertThat(closed).containsExactly("keys", "values");
    }

    @Test
    void refusesSettingsThatCannotWork() {
        assertThatThrownBy(() -> consumer(Map.of("session.timeout.ms", 3000)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("heartbeat.interval.ms");
        assertThatThrownBy(() -> consumer(Map.of("enable.auto.commit", true))).hasMessageContaining("group.id");
        assertThatThrownBy(() -> consumer(Map.of("partition.assignment.strategy", "a.B")))
                .hasMessageContaining("partition.assignment.strategy");
    }

    @Test
    void anotherThreadMayWakeItUpAndDoNothingElse() throws Exception {
        try (var consumer = consumer(Map.of())) {
            consumer.assign(List.of(PARTITION));
            var poll = CompletableFuture.runAsync(() -> consumer.poll(LONG));
            broker.next(ApiKey.LIST_OFFSETS);

            assertThatThrownBy(consumer::close).isInstanceOf(ConcurrentModificationException.class);
            consumer.wakeup();

            assertThatThrownBy(poll::get).hasCauseInstanceOf(WakeupException.class);
        }
    }

    @Test
    void pollThrowsARefusalOfTheGroup() {
        broker.always(
                ApiKey.JOIN_GROUP, () -> new JoinGroupResponse().errorCode(ErrorCode.INCONSISTENT_GROUP_PROTOCOL));
        try (var consumer = consumer(Map.of("group.id", "g"))) {
            consumer.subscribe(List.of("topic"));

            assertThatThrownBy(() -> consumer.poll(LONG)).isInstanceOf(InconsistentGroupProtocolException.class);
        }
    }

    @Test
    void aCoordinatorThatIsLoadingDoesNotCauseAReset() {
        broker.always(
                ApiKey.OFFSET_FETCH, () -> new OffsetFetchResponse().errorCode(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS));
        try (var consumer = consumer(Map.of("group.id", "g", "auto.offset.reset", "none"))) {
            consumer.assign(List.of(PARTITION));

            assertThatThrownBy(() -> consumer.position(PARTITION, Duration.ofSeconds(1)))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining("load in progress");
        }
    }

    @Test
    void closingDuringAJoinLeavesTheGroupPastTheHeldConnection() throws Exception {
        var consumer = consumer(Map.of("group.id", "g"));
        consumer.subscribe(List.of("topic"));
        consumer.poll(Duration.ZERO);
        broker.next(ApiKey.JOIN_GROUP)
                .answer(new JoinGroupResponse()
                        .errorCode(ErrorCode.MEMBER_ID_REQUIRED)
                        .memberId("me"));
        var held = broker.next(ApiKey.JOIN_GROUP);

        var closing = CompletableFuture.runAsync(consumer::close);
        var leave = broker.next(ApiKey.LEAVE_GROUP);
        leave.answer(new LeaveGroupResponse());
        closing.get();

        assertThat(leave.channel()).isNotSameAs(held.channel());
        assertThat(((LeaveGroupRequest) leave.request()).members())
                .extracting(member -> member.memberId())
                .containsExactly("me");
    }
}
