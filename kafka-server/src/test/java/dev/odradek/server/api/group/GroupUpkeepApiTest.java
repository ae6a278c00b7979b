package dev.odradek.server.api.group;

import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.server.api.group.GroupBroker.GROUP;
import static dev.odradek.server.api.group.GroupBroker.at;
import static dev.odradek.server.api.group.GroupBroker.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DeleteGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.ListGroupsRequest;
import dev.odradek.protocol.message.ListGroupsResponse;
import dev.odradek.protocol.message.OffsetDeleteRequest;
import dev.odradek.protocol.message.SyncGroupRequest;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GroupUpkeepApiTest {
    private static final Set<TopicPartition> T0 = Set.of(new TopicPartition("t", 0));

    @AutoClose
    private final GroupBroker broker = new GroupBroker().lead();

    @Test
    void aGroupThatIsNotOfConsumersIsShownUntouchedAndDeletedOnlyOnceEmpty() {
        broker.call(commit(at(0, 5)), 9);
        var protocol = new JoinGroupRequest.Protocol().name("sessioned").metadata(new byte[] {7});
        String id = broker.call(
                        new JoinGroupRequest()
                                .groupId(GROUP)
                                .sessionTimeoutMs(60_000)
                                .rebalanceTimeoutMs(60_000)
                                .protocolType("connect")
                                .protocols(List.of(protocol)),
                        3)
                .memberId();
        broker.call(new SyncGroupRequest().groupId(GROUP).memberId(id).generationId(1), 3);

        assertThat(describe().members().get(0).memberMetadata()).containsExactly(7);
        assertThat(list(" stable"))
                .extracting(ListGroupsResponse.Group::protocolType)
                .containsExactly("connect");
        assertThat(list("Empty")).isEmpty();
        assertThat(delete()).isEqualTo(ErrorCode.NON_EMPTY_GROUP);
        assertThat(broker.call(new OffsetDeleteRequest().groupId(GROUP), 0).errorCode())
                .isEqualTo(ErrorCode.NON_EMPTY_GROUP);

        broker.call(new LeaveGroupRequest().groupId(GROUP).memberId(id), 2);
        assertThat(delete()).isEqualTo(NONE);
        broker.failOver();
        assertThat(describe().groupState()).isEqualTo("Dead");
        assertThat(delete()).isEqualTo(ErrorCode.GROUP_ID_NOT_FOUND);
    }

    @Test
    void aListIsRefusedWhileSomeGroupsAreLoading() {
        startLoading();
        assertThat(broker.call(new ListGroupsRequest(), 5).errorCode())
                .isEqualTo(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
    }

    @Test
    void aCommitThatIsBeingReplicatedDoesNotOutliveItsTopic() {
        broker.log.hold();
        var answer = broker.send(commit(at(0, 5)), 9);
        broker.log.held(1);
        broker.coordinator.onPartitionsDeleted(T0);
        broker.log.held(2).get(0).complete(0L);
        answer.join();

        assertThat(describe().groupState()).isEqualTo("Dead");
        broker.failOver();
        assertThat(describe().groupState()).isEqualTo("Dead");
    }

    @Test
    void aTopicThatIsDeletedDuringALoadLosesItsOffsets() {
        broker.call(commit(at(0, 5)), 9);
        startLoading();
        broker.coordinator.onPartitionsDeleted(T0);
        broker.log.held(1).get(0).complete(0L);

        await().until(() -> describe().errorCode() == NONE);
        assertThat(describe().groupState()).isEqualTo("Dead");
    }

    private void startLoading() {
        broker.coordinator.onResigned(broker.log.id());
        broker.log = broker.log.nextEpoch().hold();
        broker.coordinator.onElected(broker.log);
    }

    private DescribeGroupsResponse.Group describe() {
        return broker.call(new DescribeGroupsRequest().groups(List.of(GROUP)), 5)
                .groups()
                .get(0);
    }

    private List<ListGroupsResponse.Group> list(String state) {
        return broker.call(new ListGroupsRequest().statesFilter(List.of(state)).typesFilter(List.of("Classic")), 5)
                .groups();
    }

    private ErrorCode delete() {
        return broker.call(new DeleteGroupsRequest().groupsNames(List.of(GROUP)), 2)
                .results()
                .get(0)
                .errorCode();
    }
}
