package dev.odradek.clients.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.consumer.CloseOptions.GroupMembershipOperation;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.FencedInstanceIdException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.HeartbeatResponse;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.OffsetCommitResponse;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupMemberTest extends ScriptedConsumerTest {
    private final List<String> heard = new ArrayList<>();
    private volatile ErrorCode heartbeatAnswer = ErrorCode.NONE;
    private int generation;

    private void subscribe(Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("group.id", "g");
        settings.putIfAbsent("enable.auto.commit", false);
        settings.put("partition.assignment.strategy", CooperativeStickyAssignor.class);
        settings.putIfAbsent("heartbeat.interval.ms", 40_000);
        start(settings);
        consumer.subscribe(List.of("topic"), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                heard.add("assigned " + partitions);
                partitions.forEach(partition -> consumer.seek(partition, 5));
                consumer.pause(partitions);
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                heard.add("revoked " + partitions);
            }

            @Override
            public void onPartitionsLost(Collection<TopicPartition> partitions) {
                heard.add("lost " + partitions);
            }
        });
    }

    /** Returns what the member asked for. */
    private Subscription rebalanceTo(int... partitions) {
        var join = pollUntilAsked(broker, ApiKey.JOIN_GROUP);
        join.answer(new JoinGroupResponse()
                .memberId("me")
                .leader("other")
                .generationId(++generation)
                .protocolName("cooperative-sticky"));
        var share = new Assignment(Arrays.stream(partitions)
                .mapToObj(index -> new TopicPartition("topic", index))
                .toList());
        pollUntilAsked(broker, ApiKey.SYNC_GROUP)
                .answer(new SyncGroupResponse().assignment(ConsumerProtocol.writeAssignment(share)));
        pollUntil(() -> consumer.groupMetadata().generationId() == generation);
        return ConsumerProtocol.readSubscription(
                ((JoinGroupRequest) join.request()).protocols().get(0).metadata());
    }

    private static OffsetCommitResponse commitAnswer(ErrorCode error) {
        return new OffsetCommitResponse()
                .topics(List.of(new OffsetCommitResponse.Topic()
                        .name("topic")
                        .partitions(List.of(new OffsetCommitResponse.Partition().errorCode(error)))));
    }

    @Test
    void aCooperativeMemberGivesUpOnlyWhatMovesAndThenJoinsAgain() {
        subscribe(Map.of());
        rebalanceTo(0, 1);
        consumer.enforceRebalance();

        assertThat(rebalanceTo(0).ownedPartitions()).hasSize(2);
        Subscription followUp = rebalanceTo(0, 2);

        assertThat(followUp.ownedPartitions()).containsExactly(PARTITION);
        assertThat(followUp.generationId()).hasValue(2);
        assertThat(heard)
                .containsExactly(
                        "assigned [topic-0, topic-1]", "revoked [topic-1]", "assigned []", "assigned [topic-2]");
        assertThat(consumer.paused()).contains(PARTITION).hasSize(2);
    }

    @Test
    void pollsReturnWhileTheCommitBeforeARebalanceIsUnanswered() {
        subscribe(Map.of("enable.auto.commit", true, "auto.commit.interval.ms", 600_000));
        rebalanceTo(0);
        consumer.enforceRebalance();

        var commit = pollUntilAsked(broker, ApiKey.OFFSET_COMMIT);
        consumer.poll(Duration.ZERO);
        commit.answer(commitAnswer(ErrorCode.NONE));

        assertThat(rebalanceTo(0).ownedPartitions()).containsExactly(PARTITION);
    }

    @Test
    void aMemberThatIsUnknownWhenItJoinsHasLostItsPartitionsAndClaimsNone() {
        subscribe(Map.of());
        rebalanceTo(0);
        consumer.enforceRebalance();

        pollUntilAsked(broker, ApiKey.JOIN_GROUP)
                .answer(new JoinGroupResponse().errorCode(ErrorCode.UNKNOWN_MEMBER_ID));

        assertThat(rebalanceTo(1).ownedPartitions()).isEmpty();
        assertThat(heard).containsExactly("assigned [topic-0]", "lost [topic-0]", "assigned [topic-1]");
    }

    @Test
    void aFencedMemberSaysSoAndCannotFenceItsSuccessor() {
        broker.always(ApiKey.HEARTBEAT, () -> new HeartbeatResponse().errorCode(heartbeatAnswer));
        subscribe(Map.of("group.instance.id", "one", "heartbeat.interval.ms", 10));
        rebalanceTo(0);

        heartbeatAnswer = ErrorCode.FENCED_INSTANCE_ID;

        assertThatThrownBy(() -> pollUntil(() -> false))
                .isInstanceOf(FencedInstanceIdException.class)
                .hasMessageContaining("group.instance.id");
        assertThat(heard).endsWith("lost [topic-0]");
        var again = (JoinGroupRequest) pollUntilAsked(broker, ApiKey.JOIN_GROUP).request();
        assertThat(List.of(again.memberId(), again.groupInstanceId())).containsExactly("me", "one");
    }

    @ParameterizedTest
    @CsvSource({"DEFAULT, 0", "LEAVE_GROUP, 1"})
    void aStaticMemberLeavesOnlyIfToldTo(GroupMembershipOperation operation, int expectedLeaves) {
        AtomicInteger leaves = new AtomicInteger();
        broker.always(ApiKey.LEAVE_GROUP, () -> {
            leaves.incrementAndGet();
            return new LeaveGroupResponse();
        });
        subscribe(Map.of("group.instance.id", "one"));
        rebalanceTo(0);

        consumer.close(CloseOptions.groupMembershipOperation(operation));

        assertThat(leaves).hasValue(expectedLeaves);
    }

    @Test
    void everyCommitInTheBackgroundGetsOneCallbackInOrder() throws InterruptedException {
        subscribe(Map.of());
        rebalanceTo(0);
        List<Class<?>> outcomes = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            consumer.commitAsync((offsets, failure) -> outcomes.add(failure == null ? Void.class : failure.getClass()));
        }
        broker.next(ApiKey.OFFSET_COMMIT).answer(commitAnswer(ErrorCode.NONE));
        broker.next(ApiKey.OFFSET_COMMIT).answer(commitAnswer(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS));
        pollUntil(() -> outcomes.size() == 2);

        consumer.close(Duration.ZERO);

        assertThat(outcomes)
                .containsExactly(
                        Void.class, RetriableCommitFailedException.class, RetriableCommitFailedException.class);
    }
}
