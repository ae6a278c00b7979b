package dev.odradek.server.group;

import static dev.odradek.protocol.ErrorCode.COORDINATOR_NOT_AVAILABLE;
import static dev.odradek.protocol.ErrorCode.GROUP_MAX_SIZE_REACHED;
import static dev.odradek.protocol.ErrorCode.ILLEGAL_GENERATION;
import static dev.odradek.protocol.ErrorCode.INCONSISTENT_GROUP_PROTOCOL;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.REBALANCE_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.odradek.server.group.GroupScene.NO_DELAY;
import static dev.odradek.server.group.GroupScene.SESSION_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.server.coordinator.Tenure;
import dev.odradek.server.group.GroupScene.Client;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupTest {
    private final GroupScene scene = new GroupScene(NO_DELAY);
    private final Client a = scene.client("a");
    private final Client b = scene.client("b");

    @Test
    void aSecondMemberStartsARebalanceInWhichOnlyTheLeaderSeesEveryone() {
        scene.form(a);
        assertThat(b.join().joined).isNull();
        assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);

        a.join();

        assertThat(List.of(a.generation, b.generation)).containsOnly(2);
        assertThat(b.joined.leader()).isEqualTo(a.id);
        assertThat(a.membersSeen()).containsExactly("range:a", "range:b");
        assertThat(b.membersSeen()).isEmpty();
    }

    @Test
    void nobodyLearnsItsAssignmentBeforeThatIsStored() {
        scene.announce(a, b);
        b.sync();
        a.sync(a);
        assertThat(a.synced).isNull();
        assertThat(b.synced).isNull();

        scene.settleStores(NONE);

        assertThat(a.assignment()).isEqualTo("a");
        assertThat(b.assignment()).as("left out by the leader").isEmpty();
    }

    @Test
    void aFailedStoreReachesTheWaitingMembersAndStartsARebalance() {
        scene.announce(a, b);
        b.sync();
        a.sync(a, b);

        scene.settleStores(COORDINATOR_NOT_AVAILABLE);

        assertThat(List.of(a.synced.errorCode(), b.synced.errorCode())).containsOnly(COORDINATOR_NOT_AVAILABLE);
        assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    }

    @Test
    void theStoreOfAnOvertakenGenerationReleasesNothing() {
        a.join().sync(a);
        b.join();
        assertThat(a.synced.errorCode()).isEqualTo(REBALANCE_IN_PROGRESS);
        a.join().sync(a, b);
        scene.openStores.removeIf(store -> store.value().generation() == 2);

        scene.settleStores(NONE);

        assertThat(a.synced).isNull();
    }

    @Test
    void aLeadersRepeatedSyncCannotChangeTheAssignmentBeingStored() {
        scene.announce(a, b);
        a.sync(a, b).sync(a);
        scene.settleStores(NONE);

        assertThat(b.sync().assignment()).isEqualTo("b");
    }

    @ParameterizedTest
    @CsvSource({"3, NONE", "4, MEMBER_ID_REQUIRED"})
    void anIdIsHandedOutFirstFromVersion4(int version, ErrorCode expected) {
        a.version = version;
        assertThat(a.sendJoin().joined.errorCode()).isEqualTo(expected);
        assertThat(a.id).isNotEmpty();
    }

    @Test
    void aRepeatedJoinAnswersTheOneItReplaces() {
        scene.form(a);
        b.join().join();
        assertThat(b.joined.errorCode()).isEqualTo(REBALANCE_IN_PROGRESS);

        a.join();

        assertThat(b.joined.errorCode()).isEqualTo(NONE);
    }

    @Test
    void aFollowerWithNothingNewRejoinsWithoutARebalance() {
        scene.form(a, b);

        assertThat(b.join().generation).isEqualTo(a.generation);
        assertThat(b.sync().assignment()).isEqualTo("b");
        assertThat(a.heartbeat()).isEqualTo(NONE);
    }

    @Test
    void aLeaderThatRejoinsStartsARebalance() {
        scene.form(a, b);
        a.join();
        assertThat(b.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    }

    @Test
    void aCooperativeMemberThatGaveUpPartitionsCommitsAndStartsTheSecondRound() {
        scene.form(a.offering("cooperative-sticky"), b.offering("cooperative-sticky"));
        b.metadata = "owns less";

        b.join();

        assertThat(a.commit()).as("still consuming").isEqualTo(NONE);
        assertThat(a.join().membersSeen()).containsExactly("cooperative-sticky:a", "cooperative-sticky:owns less");
    }

    @Test
    void theProtocolIsTheFavouriteAmongThoseThatAllSupport() {
        scene.form(
                a.offering("x", "y", "z"),
                b.offering("w", "z", "y"),
                scene.client("c").offering("x", "z", "y"));
        assertThat(a.joined.protocolName()).isEqualTo("z");
    }

    @Test
    void aMemberWithNoProtocolInCommonIsRefusedAndDisturbsNobody() {
        assertThat(scene.client("c").offering().join().joined.errorCode()).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
        scene.form(a);
        assertThat(b.offering("other").join().joined.errorCode()).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
        b.type = "connect";
        assertThat(b.offering("range").join().joined.errorCode()).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
        assertThat(a.heartbeat()).isEqualTo(NONE);
    }

    @Test
    void aSyncMustMatchTheGenerationAndItsProtocol() {
        scene.form(a);
        assertThat(a.sync(new SyncGroupRequest().protocolName("other")).synced.errorCode())
                .isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
        a.generation--;
        assertThat(a.sync().synced.errorCode()).isEqualTo(ILLEGAL_GENERATION);
        assertThat(b.sync().synced.errorCode()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @ParameterizedTest
    @CsvSource({"5999, INVALID_SESSION_TIMEOUT", "6000, NONE", "1800000, NONE", "1800001, INVALID_SESSION_TIMEOUT"})
    void theSessionTimeoutMustBeWithinTheBrokersBounds(int sessionMs, ErrorCode expected) {
        a.sessionMs = sessionMs;
        assertThat(a.join().joined.errorCode()).isEqualTo(expected);
    }

    @Test
    void theLastToLeaveLeavesAStoredEmptyGenerationAndNoTimer() {
        scene.form(a);

        assertThat(a.leave()).isEqualTo(NONE);
        scene.settleStores(NONE);

        assertThat(scene.stored)
                .extracting("generation", "protocolType", "protocol", "leader", "members")
                .containsExactly(2, "consumer", null, null, List.of());
        assertThat(scene.group.nextDeadlineMs()).isEqualTo(Tenure.NEVER);
        assertThat(a.leave()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void onlyCurrentMembersCommitWhileThereAreAny() {
        Client outsider = scene.client("outsider");
        assertThat(outsider.commit()).isEqualTo(NONE);
        a.join();
        assertThat(a.commit()).as("before its assignment").isEqualTo(REBALANCE_IN_PROGRESS);
        a.sync(a);
        scene.settleStores(NONE);
        assertThat(a.commit()).isEqualTo(NONE);
        assertThat(outsider.commit()).isEqualTo(UNKNOWN_MEMBER_ID);
        a.generation--;
        assertThat(a.commit()).isEqualTo(ILLEGAL_GENERATION);
        a.leave();
        assertThat(a.commit()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(outsider.commit()).isEqualTo(NONE);
    }

    @Test
    void aRestoredGroupCarriesOnWithFreshSessions() {
        scene.form(a, b);
        scene.pass(SESSION_MS - 1);

        scene.failOver(NO_DELAY);
        scene.pass(SESSION_MS - 1);

        assertThat(b.sync().assignment()).isEqualTo("b");
        scene.pass(1);
        assertThat(a.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void aFullGroupRefusesNewcomers() {
        GroupScene small = new GroupScene(maxSize(1));
        Client member = small.client("member");
        small.form(member);

        assertThat(small.client("extra").join().joined.errorCode()).isEqualTo(GROUP_MAX_SIZE_REACHED);
        assertThat(member.heartbeat()).isEqualTo(NONE);
    }

    @Test
    void aRestoredGroupShrinksToALowerLimit() {
        scene.form(a, b);
        scene.failOver(maxSize(1));
        assertThat(b.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);

        b.join();

        assertThat(a.join().joined.errorCode()).isEqualTo(GROUP_MAX_SIZE_REACHED);
        assertThat(b.membersSeen()).containsExactly("range:b");
    }

    private static GroupRules maxSize(int members) {
        return new GroupRules(0, Integer.MAX_VALUE, members, 0);
    }
}
