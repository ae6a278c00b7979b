package dev.odradek.server.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.StopReplicaResponse;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.zk.StoredTopic;
import dev.odradek.server.zk.TopicAssignment;
import dev.odradek.server.zk.ZkWrite;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Topic t starts on brokers 0 and 1, and brokers 2 and 3 are free. */
class MovesTest {
    private static final TopicPartition T0 = new TopicPartition("t", 0);

    private final ControllerScene scene = new ControllerScene();

    @BeforeEach
    void createTopic() {
        scene.start(3);
        scene.create("t", Map.of(), 0, 1);
    }

    @Test
    void theOldReplicaGoesOnlyOnceTheWholeTargetIsInSync() {
        assertThat(scene.move("t", 2, 1)).isEqualTo(ErrorCode.NONE);
        assertThat(stored()).isEqualTo("[2, 1, 0] +[2] -[0]");
        assertThat(scene.state("t")).isEqualTo(new LeaderAndIsr(0, 1, List.of(0, 1), 1));
        assertThat(roleOf(2).isNew()).isTrue();
        assertThat(roleOf(0).isNew()).isFalse();

        scene.setIsr("t", 0, 2);
        assertThat(stored()).isEqualTo("[2, 1, 0] +[2] -[0]");

        scene.setIsr("t", 0, 2, 1);
        assertThat(stored()).isEqualTo("[2, 1] retired [0]");
        assertThat(scene.state("t")).isEqualTo(new LeaderAndIsr(2, 2, List.of(2, 1), 4));
        assertThat(scene.sentTo(0)).containsExactly("UpdateMetadata", "StopReplica");
        assertThat(orderIn(stopFor(0)).deletePartition()).isTrue();
        assertThat(orderIn(stopFor(0)).leaderEpoch()).isEqualTo(2);
        assertThat(scene.sent(3, UpdateMetadataRequest.class)
                        .get(0)
                        .topicStates()
                        .get(0)
                        .partitionStates()
                        .get(0)
                        .leaderEpoch())
                .isEqualTo(2);

        confirm(0, stopFor(0));
        assertThat(stored()).isEqualTo("[2, 1]");
    }

    @Test
    void theThrottleEndsBeforeTheMoveIsStoredAsOver() {
        scene.move("t", 0, 1, 2);
        assertThat(scene.effects.writes()).noneMatch(ZkWrite.EndThrottles.class::isInstance);

        scene.setIsr("t", 0, 1, 2);
        assertThat(scene.effects.writes()).startsWith(new ZkWrite.EndThrottles(Map.of("t", Set.of(0)), Set.of()));
        assertThat(stored()).isEqualTo("[0, 1, 2]");
    }

    @Test
    void reorderingAndShrinkingEndAtOnceAndKeepALeaderThatStays() {
        scene.move("t", 1, 0);
        assertThat(stored()).isEqualTo("[1, 0]");
        assertThat(scene.state("t").leader()).isZero();

        scene.move("t", 1, 0, 2);
        scene.setIsr("t", 0, 1, 2);
        scene.move("t", 1, 2);
        assertThat(stored()).isEqualTo("[1, 2] retired [0]");
        assertThat(scene.state("t").leader()).isOne();
    }

    @Test
    void aSingleTargetLeadsAloneAndTheOtherCopyStaysUntilItIsReleased() {
        scene.minInSyncReplicas = 2;
        scene.move("t", 1);
        assertThat(stored()).isEqualTo("[1, 0] -[0]");
        assertThat(scene.state("t").isr()).containsExactly(1);
        assertThat(roleOf(1).replicas()).containsExactly(1);
        assertThat(roleOf(1).eligible()).containsExactly(0);
        assertThat(roleOf(0).replicas()).containsExactly(1, 0);
        assertThat(scene.sentTo(0)).doesNotContain("StopReplica");
        assertThat(scene.operations()).containsExactly("move t-0: broker 1 to sync its log");

        scene.commit();
        assertThat(scene.effects.writes()).isEmpty();

        release();
        assertThat(stored()).isEqualTo("[1] retired [0]");
        assertThat(orderIn(stopFor(0)).deletePartition()).isTrue();
    }

    @Test
    void aSingleTargetThatRestartsBeforeItHasSyncedYieldsToTheOtherCopy() {
        scene.move("t", 1);
        scene.start(1);
        assertThat(scene.state("t").leader()).isZero();
        assertThat(roleOf(0).replicas()).containsExactly(1, 0);

        scene.setIsr("t", 0, 1);
        release();
        assertThat(stored()).isEqualTo("[1] retired [0]");
    }

    @Test
    void aSuccessorWaitsForTheSyncToo() {
        scene.move("t", 1);
        scene.failOver();
        assertThat(stored()).isEqualTo("[1, 0] -[0]");
        assertThat(roleOf(1).replicas()).containsExactly(1);

        release();
        assertThat(stored()).isEqualTo("[1] retired [0]");
    }

    @Test
    void aCancelDuringTheSyncGivesTheLeaderItsFollowerBack() {
        scene.move("t", 1);
        scene.cancel("t");
        assertThat(stored()).isEqualTo("[1, 0]");
        assertThat(roleOf(1).replicas()).containsExactly(1, 0);
        assertThat(roleOf(1).eligible()).containsExactly(0);
    }

    @Test
    void aCancelThatLeavesOneReplicaWaitsForItsSync() {
        scene.move("t", 0);
        release();
        scene.move("t", 2, 3);
        scene.setIsr("t", 0, 2);

        scene.cancel("t");
        assertThat(stored()).isEqualTo("[0, 2] +[2] -[2] retired [1, 3]");

        release();
        assertThat(stored()).isEqualTo("[0] retired [1, 3, 2]");
    }

    @Test
    void aSingleTargetOfApachesIsNotWaitedFor() {
        scene.startAsApache(1);
        scene.setIsr("t", 0, 1);
        scene.move("t", 1);
        assertThat(stored()).isEqualTo("[1] retired [0]");
    }

    @Test
    void askingForWhatIsUnderWayChangesNothing() {
        scene.move("t", 2, 1);
        scene.move("t", 2, 1);
        assertThat(scene.effects).isEqualTo(new Effects(List.of(), List.of(), 0, 0));
    }

    @Test
    void aNewTargetDropsWhatOnlyTheOldOneAddedAndACancelReturnsToTheOrigin() {
        scene.move("t", 0, 2);
        scene.move("t", 0, 3);
        assertThat(stored()).isEqualTo("[0, 3, 1] +[3] -[1] retired [2]");

        assertThat(scene.cancel("t")).isEqualTo(ErrorCode.NONE);
        assertThat(stored()).isEqualTo("[0, 1] retired [2, 3]");
        assertThat(scene.cancel("t")).isEqualTo(ErrorCode.NO_REASSIGNMENT_IN_PROGRESS);
    }

    @Test
    void aCancelKeepsAnAddedReplicaForAsLongAsTheMinimumIsrNeedsIt() {
        scene.minInSyncReplicas = 2;
        scene.move("t", 2, 3);
        scene.setIsr("t", 0, 2);

        scene.cancel("t");
        scene.cancel("t");
        assertThat(stored()).isEqualTo("[0, 1, 2] +[2] -[2] retired [3]");
        assertThat(scene.state("t").isr()).containsExactly(0, 2);

        scene.setIsr("t", 0, 2, 1);
        assertThat(stored()).isEqualTo("[0, 1] retired [3, 2]");
    }

    @Test
    void aCancelKeepsASecondCopyUntilTheFirstIsSynced() {
        scene.move("t", 2, 3);
        scene.setIsr("t", 0, 2);

        scene.cancel("t");
        assertThat(stored()).isEqualTo("[0, 1, 2] +[2] -[2] retired [3]");
        assertThat(roleOf(0).eligible()).contains(2);

        release();
        assertThat(stored()).isEqualTo("[0, 1] retired [3, 2]");
    }

    @Test
    void aCancelKeepsTheOnlyReplicaThatHasEveryRecord() {
        scene.move("t", 2, 3);
        scene.setIsr("t", 0, 2);
        scene.kill(0, 1);
        scene.cancel("t");
        assertThat(scene.state("t").leader()).isEqualTo(2);
        assertThat(scene.operations()).containsExactly("move t-0: brokers 0, 1 to return");

        scene.start(1);
        scene.setIsr("t", 2, 1);
        assertThat(stored()).isEqualTo("[0, 1, 2] +[2] -[2] retired [3]");

        release();
        assertThat(stored()).isEqualTo("[0, 1] retired [3, 2]");
        assertThat(scene.state("t").leader()).isOne();
    }

    /** Apache's controller stores a cancel first, and drops the added replica later. */
    @Test
    void aCancelThatASuccessorEndsLeavesTheLeaderItsFollowers() {
        Map<Integer, List<Integer>> leftover = Map.of(0, List.of(2));
        Uuid id = scene.topics.get("t").assignment().id();
        TopicAssignment cancelled = new TopicAssignment(id, List.of(List.of(0, 1, 2)), leftover, leftover, Map.of());
        scene.topics.put("t", new StoredTopic("t", cancelled, 0, Map.of(), false));
        scene.registered.remove(1);
        scene.failOver();

        assertThat(stored()).isEqualTo("[0, 1] retired [2]");
        assertThat(roleOf(0).replicas()).containsExactly(0, 1);
    }

    @Test
    void aSuccessorFinishesTheMoveInANewEpoch() {
        scene.move("t", 2, 1);
        scene.failOver();
        assertThat(roleOf(0).leaderEpoch()).isEqualTo(2);
        assertThat(scene.operations()).containsExactly("move t-0: broker 2 to catch up");

        scene.setIsr("t", 0, 1, 2);
        assertThat(stored()).isEqualTo("[2, 1] retired [0]");
        assertThat(scene.operations()).isEmpty();
    }

    @Test
    void aBrokerThatWasDownLosesItsCopyWhenItReturnsEvenUnderAnotherController() {
        scene.kill(1);
        scene.move("t", 0);
        release();
        scene.failOver();
        scene.start(1);

        assertThat(orderIn(stopFor(1)).deletePartition()).isTrue();
        confirm(1, stopFor(1));
        assertThat(stored()).isEqualTo("[0]");
    }

    @Test
    void aReplicaThatIsGivenBackIsNotDeletedAndAnOldAnswerDoesNotCountForItsNextRemoval() {
        scene.move("t", 0);
        release();
        StopReplicaRequest first = stopFor(1);
        scene.move("t", 0, 1);
        scene.start(1);
        assertThat(scene.sentTo(1)).containsExactly("UpdateMetadata", "LeaderAndIsr");

        scene.cancel("t");
        confirm(1, first);
        assertThat(stored()).isEqualTo("[0] retired [1]");
    }

    @Test
    void aTopicIsDeletedInTheMiddleOfAMoveAndOfAFailover() {
        scene.move("t", 2, 1);
        scene.controller.deleteTopic("t");
        scene.commit();
        assertThat(scene.effects.writes()).first().isInstanceOf(ZkWrite.EndThrottles.class);
        assertThat(scene.move("t", 3)).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);

        scene.failOver();
        assertThat(scene.operations()).containsExactly("deletion t: brokers 0, 1, 2 to delete the logs");
        Map.of(0, stopFor(0), 1, stopFor(1), 2, stopFor(2)).forEach(this::confirm);
        assertThat(scene.topics).isEmpty();
        assertThat(scene.controller.counts()).isEqualTo(new ControllerCounts(4, 0, 0, 0, 0, 0));
    }

    @Test
    void aTopicCannotGrowWhileItMoves() {
        scene.move("t", 2, 1);
        assertThat(scene.refusal(() -> scene.controller.growTopic("t", 2, List.of(), false)))
                .isEqualTo(ErrorCode.REASSIGNMENT_IN_PROGRESS);
    }

    @Test
    void aPartitionThatNeverHadALeaderGetsOneByMoving() {
        scene.store(new StoredTopic(
                "lost", new TopicAssignment(Uuid.randomUuid(), List.of(List.of(9))), 0, Map.of(), false));
        scene.move("lost", 2);
        assertThat(scene.topics.get("lost").assignment().replicas()).containsExactly(List.of(2));
        assertThat(scene.state("lost").leader()).isEqualTo(2);
    }

    @Test
    void aBadTargetIsRefusedAndLeavesTheOthersAlone() {
        assertThat(List.of(scene.move("t"), scene.move("t", 2, 2), scene.move("t", 0, 9), scene.move("t", -1)))
                .containsOnly(ErrorCode.INVALID_REPLICA_ASSIGNMENT);
        assertThat(stored()).isEqualTo("[0, 1]");

        TopicPartition missing = new TopicPartition("t", 1);
        Map<TopicPartition, Outcome> outcomes =
                scene.controller.reassign(Map.of(T0, Optional.of(List.of(2)), missing, Optional.of(List.of(2))));
        assertThat(outcomes.get(missing).error()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(outcomes.get(T0)).isEqualTo(Outcome.DONE);
    }

    @Test
    void movesThatWouldOutgrowTheZnodeAreRefused() {
        int count = 20_000;
        List<List<Integer>> down = Collections.nCopies(count, List.of(1_000_001, 1_000_002));
        scene.store(new StoredTopic("wide", new TopicAssignment(Uuid.randomUuid(), down), 0, Map.of(), false));
        Map<TopicPartition, Optional<List<Integer>>> targets = new HashMap<>();
        IntStream.range(0, count)
                .forEach(index -> targets.put(new TopicPartition("wide", index), Optional.of(List.of(2, 3))));

        assertThat(Set.copyOf(scene.controller.reassign(targets).values()))
                .singleElement()
                .matches(outcome -> outcome.message().contains("fewer of its partitions"));
        assertThat(scene.controller.takeEffects().writes()).isEmpty();
    }

    /** As a sole leader does once it has synced. */
    private void release() {
        scene.propose("t", List.of(scene.state("t").leader()), true);
    }

    private String stored() {
        TopicAssignment topic = scene.topics.get("t").assignment();
        return topic.replicas().get(0)
                + part(" +", topic.adding())
                + part(" -", topic.removing())
                + part(" retired ", topic.retired());
    }

    private static String part(String label, Map<Integer, List<Integer>> byPartition) {
        return byPartition.isEmpty() ? "" : label + byPartition.get(0);
    }

    private LeaderAndIsrRequest.Partition roleOf(int brokerId) {
        return scene.sent(brokerId, LeaderAndIsrRequest.class)
                .get(0)
                .topicStates()
                .get(0)
                .partitionStates()
                .get(0);
    }

    private StopReplicaRequest stopFor(int brokerId) {
        return scene.sent(brokerId, StopReplicaRequest.class).get(0);
    }

    private static StopReplicaRequest.Partition orderIn(StopReplicaRequest request) {
        return request.topicStates().get(0).partitionStates().get(0);
    }

    private void confirm(int brokerId, StopReplicaRequest request) {
        scene.controller.onStopReplicaAnswered(brokerId, request, new StopReplicaResponse());
        scene.commit();
    }
}
