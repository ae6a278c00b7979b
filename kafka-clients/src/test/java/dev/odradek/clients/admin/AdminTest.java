package dev.odradek.clients.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.TopicExistsException;
import dev.odradek.network.HostPort;
import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.CreateTopicsResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AdminTest {
    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    private static Admin admin(Object servers) {
        return Admin.create(Map.of("bootstrap.servers", servers.toString(), "retry.backoff.ms", 1));
    }

    private static CreateTopicsResponse.Topic result(String name, ErrorCode error) {
        return new CreateTopicsResponse.Topic().name(name).errorCode(error);
    }

    @Test
    void asksAgainOnlyForWhatTheOldControllerLeftUndone() throws Exception {
        try (Admin admin = admin(broker.address())) {
            var results = admin.createTopics(
                            List.of(new NewTopic("old", 1, (short) 1), new NewTopic("new", 1, (short) 1)))
                    .values();

            broker.next(ApiKey.CREATE_TOPICS)
                    .answer(new CreateTopicsResponse()
                            .topics(List.of(
                                    result("old", ErrorCode.TOPIC_ALREADY_EXISTS),
                                    result("new", ErrorCode.NOT_CONTROLLER))));
            var second = broker.next(ApiKey.CREATE_TOPICS);
            second.answer(new CreateTopicsResponse().topics(List.of(result("new", ErrorCode.NONE))));

            assertThat(((CreateTopicsRequest) second.request()).topics())
                    .extracting(topic -> topic.name())
                    .containsExactly("new");
            assertThat(results.get("new").get()).isNull();
            assertThatThrownBy(results.get("old")::get).hasCauseInstanceOf(TopicExistsException.class);
        }
    }

    @Test
    void oneLiveAddressIsEnough() throws Exception {
        try (Admin admin = admin(ScriptedBroker.vacatedAddress() + "," + broker.address())) {
            assertThat(admin.listTopics().names().get()).containsExactly("topic");
        }
    }

    @Test
    void aTimeoutNamesItsLastCause() {
        HostPort nobody = ScriptedBroker.vacatedAddress();
        try (Admin admin = admin(nobody)) {
            assertThatThrownBy(admin.listTopics(new ListTopicsOptions().timeoutMs(1000))
                            .names()::get)
                    .cause()
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContainingAll(nobody.toString(), "refused");
        }
    }

    @Test
    void closingFailsCurrentAndLaterCalls() throws Exception {
        Admin admin = admin(broker.address());
        var current = admin.deleteTopics(List.of("topic")).all();
        broker.next(ApiKey.DELETE_TOPICS);

        admin.close(Duration.ZERO);

        assertThatThrownBy(current::get).hasMessageContaining("closed");
        assertThatThrownBy(admin.listTopics().names()::get).hasMessageContaining("closed");
    }
}
