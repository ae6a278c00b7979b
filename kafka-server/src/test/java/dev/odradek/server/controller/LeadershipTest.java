package dev.odradek.server.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterPartitionRequest;
import dev.odradek.protocol.message.AlterPartitionResponse;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.LeaderAndIsrResponse;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.zk.Eligible;
import dev.odradek.server.zk.StoredState;
import dev.odradek.server.zk.StoredTopic;
import dev.odradek.server.zk.ZkWrite;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With Apache's brokers, which describe no logs. {@link ElectionByLogTest} has what Odradek's add. */
class LeadershipTest {
    private final ControllerScene scene = new ControllerScene();

    @BeforeEach
    void createTopic() {
        scene.apacheIds.addAll(List.of(0, 1, 2));
        scene.start(0, 1, 2);
        scene.create("t", Map.of(), 0, 1, 2);
    }

    @Test
    void aReplicaOnAFailedDiskNeitherLeadsNorJoinsUntilItsBrokerRestarts() {
        failDisk(0, scene.epochOf(0) - 1);
        assertState(0, 0, 0, 1, 2);
        failDisk(0, scene.epochOf(0));
        assertState(1, 1, 1, 2);
        scene.controller.alterPartition(proposal(1, 2, 0), 3);
        scene.commit();
        assertState(1, 1, 1, 2);
        scene.start(0);
        scene.controller.alterPartition(proposal(1, 2, 0), 3);
        scene.commit();
        assertState(1, 1, 1, 2, 0);
    }

    @Test
    void aPartitionWhoseLastInSyncDiskFailsHasNoLeaderAndKeepsItsIsr() {
        scene.kill(1, 2);
        failDisk(0, scene.epochOf(0));
        assertState(LeaderAndIsr.NO_LEADER, 2, 0);
        assertThat(scene.operations()).singleElement().asString().contains("log directory is offline on broker 0");
    }

    private void failDisk(int brokerId, long brokerEpoch) {
        var refused = new LeaderAndIsrResponse.Topic()
                .topicId(scene.topics.get("t").assignment().id())
                .partitionErrors(
                        List.of(new LeaderAndIsrResponse.Partition().errorCode(ErrorCode.KAFKA_STORAGE_ERROR)));
        scene.controller.onLeaderAndIsrAnswered(
                brokerId, brokerEpoch, new LeaderAndIsrResponse().topics(List.of(refused)));
        scene.commit();
    }

    private void assertState(int leader, int leaderEpoch, Integer... isr) {
        LeaderAndIsr state = scene.state("t");
        assertThat(state).isEqualTo(new LeaderAndIsr(leader, leaderEpoch, List.of(isr), state.partitionEpoch()));
    }

    /** The leader's proposal, on the current state and with the members' current epochs. */
    private AlterPartitionRequest proposal(Integer... isr) {
        LeaderAndIsr state = scene.state("t");
        AlterPartitionRequest.Partition partition = new AlterPartitionRequest.Partition()
                .leaderEpoch(state.leaderEpoch())
                .partitionEpoch(state.partitionEpoch())
                .newIsr(List.of(isr))
                .newIsrWithEpochs(Stream.of(isr)
                        .map(id -> new AlterPartitionRequest.Member()
                                .brokerId(id)
                                .brokerEpoch(scene.registered.containsKey(id) ? scene.epochOf(id) : -1))
                        .toList());
        return new AlterPartitionRequest()
                .brokerId(state.leader())
                .brokerEpoch(scene.epochOf(state.leader()))
                .topics(List.of(new AlterPartitionRequest.Topic()
                        .topicName("t")
                        .topicId(scene.topics.get("t").assignment().id())
                        .partitions(List.of(partition))));
    }

    private ErrorCode alter(AlterPartitionRequest request, int version) {
        AlterPartitionResponse response = scene.controller.alterPartition(request, version);
        scene.commit();
        return response.topics().isEmpty()
                ? response.errorCode()
                : response.topics().get(0).partitions().get(0).errorCode();
    }

    private List<TopicPartition> shutDown(int brokerId) {
        List<TopicPartition> remaining = scene.controller.shutDown(brokerId, scene.epochOf(brokerId));
        scene.commit();
        return remaining;
    }

    @Test
    void aDeathMovesOnlyTheDeadBrokersPartitionsAndIsAnnouncedToAll() {
        scene.create("elsewhere", Map.of(), 1, 2);
        scene.kill(0);

        assertState(1, 1, 1, 2);
        assertThat(scene.effects.writes()).hasSize(1);
        assertThat(scene.sentTo(0)).isEmpty();
        assertThat(scene.sentTo(2)).containsExactly("LeaderAndIsr", "UpdateMetadata");
        LeaderAndIsrRequest roles = scene.sent(2, LeaderAndIsrRequest.class).get(0);
        assertThat(roles.brokerEpoch()).isEqualTo(scene.epochOf(2));
        assertThat(roles.liveLeaders())
                .extracting(LeaderAndIsrRequest.LiveLeader::hostName)
                .containsExactly("host1");
        assertThat(roles.topicStates().get(0).partitionStates().get(0).isNew()).isFalse();
        assertThat(scene.sent(2, UpdateMetadataRequest.class).get(0).topicStates())
                .singleElement()
                .satisfies(topic -> assertThat(topic.partitionStates().get(0).offlineReplicas())
                        .containsExactly(0));
    }

    @Test
    void staysOfflineUntilAMemberOfTheLastIsrReturns() {
        alter(proposal(0), 3);
        scene.kill(0);
        assertState(-1, 1, 0);
        scene.start(1);
        scene.failOver();
        assertState(-1, 1, 0);

        scene.start(0);
        assertState(0, 2, 0);
        assertThat(scene.sentTo(0)).containsExactly("UpdateMetadata", "LeaderAndIsr");
        assertThat(scene.sentTo(2)).containsExactly("UpdateMetadata", "LeaderAndIsr", "UpdateMetadata");
    }

    @Test
    void whenAllDieTogetherTheFirstToReturnLeads() {
        scene.kill(0, 1, 2);
        assertState(-1, 1, 0, 1, 2);
        scene.start(2);
        assertState(2, 2, 2);
    }

    @Test
    void turningUncleanElectionOnRevivesAnOfflinePartition() {
        alter(proposal(0), 3);
        scene.kill(0);
        scene.store(new StoredTopic("t", scene.topics.get("t").assignment(), 0, ControllerScene.UNCLEAN, false));
        assertState(1, 2, 1);
    }

    @Test
    void aBounceIsADeathAndAStart() {
        scene.start(0);
        assertState(1, 1, 1, 2);

        alter(proposal(1), 3);
        scene.start(1);
        assertState(1, 2, 1);
    }

    @Test
    void aNewControllerNoticesWhatHappenedBeforeItsElection() {
        scene.failOver();
        assertThat(scene.effects.writes()).isEmpty();
        assertThat(scene.sent(1, UpdateMetadataRequest.class).get(0).type()).isEqualTo(MetadataCache.FULL_UPDATE);

        scene.register(0);
        scene.registered.remove(1);
        scene.failOver();
        assertState(2, 1, 2);
    }

    @Test
    void aMalformedStateStopsOnlyItsOwnPartition() {
        scene.create("bad", Map.of(), 0, 1);
        scene.states.put(new TopicPartition("bad", 0), new StoredState(null, 1, 1, Eligible.NONE));
        scene.failOver();
        scene.kill(0);

        assertState(1, 1, 1, 2);
        assertThat(scene.sent(1, LeaderAndIsrRequest.class).get(0).topicStates())
                .extracting(LeaderAndIsrRequest.Topic::topicName)
                .containsExactly("t");
    }

    @Test
    void anIsrChangeKeepsTheLeaderEpochAndMayBeRepeated() {
        for (int version = 0; version <= 3; version++) {
            AlterPartitionRequest request = version % 2 == 0 ? proposal(0, 2) : proposal(0, 2, 1);
            assertThat(alter(request, version)).isEqualTo(ErrorCode.NONE);
            assertThat(scene.sentTo(1)).containsExactly("UpdateMetadata");
            assertThat(alter(request, version)).isEqualTo(ErrorCode.NONE);
            assertThat(scene.effects.writes()).isEmpty();
        }
        assertThat(scene.state("t")).isEqualTo(new LeaderAndIsr(0, 0, List.of(0, 2, 1), 4));
    }

    @Test
    void refusesProposalsMadeOnOldKnowledge() {
        AlterPartitionRequest old = proposal(0);
        alter(proposal(0, 1), 3);
        assertThat(alter(old, 3)).isEqualTo(ErrorCode.INVALID_UPDATE_VERSION);
        scene.kill(1);
        assertThat(alter(old, 3)).isEqualTo(ErrorCode.FENCED_LEADER_EPOCH);
        scene.start(0);
        assertThat(alter(old, 3)).isEqualTo(ErrorCode.STALE_BROKER_EPOCH);
    }

    @Test
    void refusesProposalsThatMakeNoSense() {
        assertThat(Stream.of(
                        proposal(1, 2),
                        proposal(0, 0),
                        proposal(0, 9),
                        proposal(0, 1).brokerId(1).brokerEpoch(-1)))
                .allMatch(request -> alter(request, 3) == ErrorCode.INVALID_REQUEST);
        AlterPartitionRequest request = proposal(0);
        request.topics().get(0).partitions().get(0).leaderEpoch(5);
        assertThat(alter(request, 3)).isEqualTo(ErrorCode.NOT_CONTROLLER);
        request.topics().get(0).partitions().get(0).partitionIndex(-1);
        assertThat(alter(request, 3)).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        assertState(0, 0, 0, 1, 2);
    }

    @Test
    void admitsNoBrokerThatIsDeadStoppingOrRestartedSinceItFetched() {
        alter(proposal(0), 3);
        AlterPartitionRequest delayed = proposal(0, 1);
        scene.start(1);
        assertThat(alter(delayed, 3)).isEqualTo(ErrorCode.INELIGIBLE_REPLICA);

        shutDown(1);
        assertThat(alter(proposal(0, 1), 2)).isEqualTo(ErrorCode.INELIGIBLE_REPLICA);
        scene.kill(2);
        assertThat(alter(proposal(0, 2), 1)).isEqualTo(ErrorCode.OPERATION_NOT_ATTEMPTED);

        scene.start(1);
        assertThat(alter(proposal(0, 1), 3)).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void aLeaderOfKafka28IsGivenANewEpochInPlaceOfARefusalThatItWouldRepeat() {
        alter(proposal(0), 3);
        scene.kill(2);

        assertThat(alter(proposal(0, 2), 0)).isEqualTo(ErrorCode.FENCED_LEADER_EPOCH);

        assertState(0, 1, 0);
        assertThat(scene.sentTo(0)).contains("LeaderAndIsr");
    }

    @Test
    void aStoppingLeaderHandsOverInOneWriteAndStopsFollowing() {
        scene.create("alone", Map.of(), 0);
        assertThat(shutDown(0)).isEmpty();

        assertState(1, 1, 1, 2);
        assertThat(scene.effects.writes()).hasSize(1);
        assertThat(scene.sent(0, LeaderAndIsrRequest.class).get(0).liveLeaders())
                .isEmpty();
        assertThat(scene.sent(0, StopReplicaRequest.class).get(0).topicStates())
                .singleElement()
                .satisfies(topic -> {
                    assertThat(topic.topicName()).isEqualTo("t");
                    assertThat(topic.partitionStates().get(0).deletePartition()).isFalse();
                    assertThat(topic.partitionStates().get(0).leaderEpoch()).isOne();
                });
    }

    @Test
    void aStoppingLeaderWaitsOnlyWhileAFollowerMayCatchUp() {
        alter(proposal(0), 3);
        assertThat(shutDown(0)).containsExactly(new TopicPartition("t", 0));
        assertState(0, 0, 0);

        alter(proposal(0, 2), 3);
        assertThat(shutDown(0)).isEmpty();
        shutDown(1);
        assertThat(shutDown(2)).isEmpty();
        assertState(2, 1, 2);
        assertThat(scene.refusal(() -> scene.controller.shutDown(2, 0))).isEqualTo(ErrorCode.STALE_BROKER_EPOCH);
    }

    @Test
    void producerIdBlocksFollowOneAnother() {
        assertThat(scene.controller.allocateProducerIds(1, scene.epochOf(1))).isEqualTo(5000);
        assertThat(scene.controller.allocateProducerIds(2, scene.epochOf(2))).isEqualTo(6000);
        assertThat(scene.controller.takeEffects().writes())
                .containsExactly(
                        new ZkWrite.ReserveProducerIds(1, 5000, 5999, 3),
                        new ZkWrite.ReserveProducerIds(2, 6000, 6999, 4));
    }
}
