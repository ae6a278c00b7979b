package dev.odradek.server.api.group;

import static dev.odradek.protocol.ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.COORDINATOR_NOT_AVAILABLE;
import static dev.odradek.protocol.ErrorCode.INVALID_GROUP_ID;
import static dev.odradek.protocol.ErrorCode.MEMBER_ID_REQUIRED;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.NOT_COORDINATOR;
import static dev.odradek.protocol.ErrorCode.REBALANCE_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.odradek.server.api.group.GroupBroker.GROUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.FindCoordinatorRequest;
import dev.odradek.protocol.message.FindCoordinatorResponse;
import dev.odradek.protocol.message.GroupMetadataKey;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupMembershipApiTest {
    /** Not a consumer's subscription, which must make no difference. */
    private static final byte[] METADATA = {-1, 2};

    private static final byte[] ASSIGNMENT = {7};

    @AutoClose
    private final GroupBroker broker = new GroupBroker();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aMemberJoinsSyncsSurvivesAFailoverAndLeaves(int version) {
        broker.lead();
        JoinGroupResponse joined = join(joinRequest(), version);
        assertThat(joined.protocolName()).isEqualTo("p");
        assertThat(joined.leader()).isEqualTo(joined.memberId()).startsWith("client-");
        assertThat(joined.members().get(0).metadata()).isEqualTo(METADATA);
        assertThat(broker.call(syncRequest(joined), Math.min(version, 5)).assignment())
                .isEqualTo(ASSIGNMENT);

        broker.failOver();

        assertThat(broker.call(heartbeat(joined), Math.min(version, 4)).errorCode())
                .isEqualTo(NONE);
        assertThat(leave(joined.memberId(), Math.min(version, 5))).isEqualTo(NONE);
        assertThat(leave(joined.memberId(), Math.min(version, 5))).isEqualTo(UNKNOWN_MEMBER_ID);
        broker.failOver();
        assertThat(join(joinRequest(), version).generationId()).isEqualTo(3);
    }

    @Test
    void aGroupIsStoredAsKafkaStoresIt() {
        broker.lead();
        JoinGroupResponse joined = join(joinRequest().groupInstanceId("i"), 9);
        broker.call(syncRequest(joined), 5);

        String id = "0026" + HexFormat.of().formatHex(joined.memberId().getBytes(UTF_8));
        String group = "0003" + "000163" + "00000001" + "000170" + id + "0000.{12}" + "00000001";
        String client = id + "000169" + "0006636c69656e74" + "000a2f3132372e302e302e31";
        String timeoutsAndBytes = "0000ea60" + "00007530" + "00000002ff02" + "0000000107";
        assertThat(broker.log.records())
                .singleElement()
                .asString()
                .matches("0002000167=" + group + client + timeoutsAndBytes);
    }

    @Test
    void aGroupsTombstoneRemovesItsMembers() {
        broker.lead();
        JoinGroupResponse joined = join(joinRequest(), 9);
        broker.call(syncRequest(joined), 5);
        broker.log.add(Messages.toVersionedBytes(new GroupMetadataKey().group(GROUP), 2), null);

        broker.failOver();

        assertThat(broker.call(heartbeat(joined), 4).errorCode()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void aSessionRunsOutOnTheRealClock() {
        broker.lead();
        join(joinRequest().sessionTimeoutMs(20), 3);

        JoinGroupResponse next = join(joinRequest(), 3);

        assertThat(next.members())
                .extracting(JoinGroupResponse.Member::memberId)
                .containsExactly(next.memberId());
    }

    @Test
    void aWaitingJoinIsSentElsewhereOnResignation() {
        broker.lead();
        join(joinRequest(), 3);
        CompletableFuture<JoinGroupResponse> waiting = broker.send(joinRequest(), 3);

        broker.coordinator.onResigned(broker.log.id());

        assertThat(waiting.join().errorCode()).isEqualTo(NOT_COORDINATOR);
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_ENOUGH_REPLICAS, COORDINATOR_NOT_AVAILABLE",
        "NOT_LEADER_OR_FOLLOWER, NOT_COORDINATOR",
        "REQUEST_TIMED_OUT, REBALANCE_IN_PROGRESS",
        "MESSAGE_TOO_LARGE, UNKNOWN_SERVER_ERROR"
    })
    void aFailedWriteOfTheAssignmentIsPutInAMembersTerms(ErrorCode cause, ErrorCode expected) {
        broker.lead();
        broker.log.hold();
        CompletableFuture<SyncGroupResponse> sync = broker.send(syncRequest(join(joinRequest(), 9)), 5);

        broker.log.held(1).get(0).completeExceptionally(new RefusedException(cause));

        assertThat(sync.join().errorCode()).isEqualTo(expected);
    }

    @Test
    void eachApiHasItsOwnAnswerWhileLoading() {
        broker.learnTopics();
        broker.coordinator.onElected(broker.log.hold());
        JoinGroupResponse refused = broker.call(joinRequest(), 9);

        assertThat(refused.errorCode()).isEqualTo(COORDINATOR_LOAD_IN_PROGRESS);
        assertThat(broker.call(heartbeat(refused), 4).errorCode()).isEqualTo(NONE);
        assertThat(broker.call(syncRequest(refused), 5).errorCode()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(leave("member", 0)).isEqualTo(COORDINATOR_LOAD_IN_PROGRESS);
    }

    @Test
    void aRefusedJoinHasANullProtocolOnlyFromVersion7() {
        broker.lead();
        assertThat(broker.call(joinRequest().groupId(""), 6))
                .extracting("errorCode", "protocolName")
                .containsExactly(INVALID_GROUP_ID, "");
        assertThat(broker.call(joinRequest(), 7))
                .extracting("errorCode", "protocolName")
                .containsExactly(MEMBER_ID_REQUIRED, null);
    }

    @Test
    void theLongestInstanceIdStillYieldsAMemberId() {
        broker.lead();
        JoinGroupResponse joined = join(joinRequest().groupInstanceId("i".repeat(Short.MAX_VALUE)), 9);
        assertThat(broker.call(syncRequest(joined), 5).errorCode()).isEqualTo(NONE);
    }

    @Test
    void theFirstSearchForACoordinatorAsksForTheOffsetsTopic() {
        assertThat(broker.call(new FindCoordinatorRequest().key(GROUP), 0))
                .extracting("errorCode", "nodeId", "port")
                .containsExactly(COORDINATOR_NOT_AVAILABLE, -1, -1);
        broker.learnTopics();

        assertThat(broker.call(new FindCoordinatorRequest().key(GROUP), 3))
                .extracting("errorCode", "nodeId", "host", "port")
                .containsExactly(NONE, 1, "host1", 9001);
        assertThat(broker.topicsAskedFor).containsExactly("__consumer_offsets");
    }

    @Test
    void eachKeyOfASearchHasItsOwnAnswer() {
        broker.learnTopics();
        assertThat(broker.call(new FindCoordinatorRequest().coordinatorKeys(List.of("f", "h")), 6)
                        .coordinators())
                .extracting("key", "errorCode", "nodeId")
                .containsExactly(tuple("f", NONE, 0), tuple("h", COORDINATOR_NOT_AVAILABLE, -1));
    }

    @Test
    void theFirstSearchForATransactionalIdAsksForItsOwnTopic() {
        broker.learnTopics();
        FindCoordinatorResponse response =
                broker.call(new FindCoordinatorRequest().key("id").keyType(1), 1);

        assertThat(response.errorCode()).isEqualTo(COORDINATOR_NOT_AVAILABLE);
        assertThat(broker.topicsAskedFor).containsExactly("__transaction_state");
    }

    private JoinGroupResponse join(JoinGroupRequest request, int version) {
        JoinGroupResponse response = broker.call(request, version);
        return response.errorCode() == MEMBER_ID_REQUIRED
                ? broker.call(request.memberId(response.memberId()), version)
                : response;
    }

    private ErrorCode leave(String memberId, int version) {
        LeaveGroupResponse response = broker.call(
                new LeaveGroupRequest()
                        .groupId(GROUP)
                        .memberId(memberId)
                        .members(List.of(new LeaveGroupRequest.Member().memberId(memberId))),
                version);
        return version < 3 ? response.errorCode() : response.members().get(0).errorCode();
    }

    private static JoinGroupRequest joinRequest() {
        return new JoinGroupRequest()
                .groupId(GROUP)
                .sessionTimeoutMs(30_000)
                .rebalanceTimeoutMs(60_000)
                .protocolType("c")
                .protocols(List.of(new JoinGroupRequest.Protocol().name("p").metadata(METADATA)));
    }

    private static SyncGroupRequest syncRequest(JoinGroupResponse joined) {
        return new SyncGroupRequest()
                .groupId(GROUP)
                .memberId(joined.memberId())
                .generationId(joined.generationId())
                .assignments(List.of(new SyncGroupRequest.Assignment()
                        .memberId(joined.memberId())
                        .assignment(ASSIGNMENT)));
    }

    private static HeartbeatRequest heartbeat(JoinGroupResponse joined) {
        return new HeartbeatRequest().groupId(GROUP).memberId(joined.memberId()).generationId(joined.generationId());
    }
}
