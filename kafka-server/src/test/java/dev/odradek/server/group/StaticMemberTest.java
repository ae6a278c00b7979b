package dev.odradek.server.group;

import static dev.odradek.protocol.ErrorCode.COORDINATOR_NOT_AVAILABLE;
import static dev.odradek.protocol.ErrorCode.FENCED_INSTANCE_ID;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.REBALANCE_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.odradek.server.group.GroupScene.NO_DELAY;
import static dev.odradek.server.group.GroupScene.REBALANCE_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.server.group.GroupScene.Client;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaticMemberTest {
    private final GroupScene scene = new GroupScene(NO_DELAY);
    private final Client a = scene.staticClient("a");
    private final Client b = scene.staticClient("b");

    @Test
    void needsNoIdFirst() {
        assertThat(a.sendJoin().joined.errorCode()).isEqualTo(NONE);
    }

    @Test
    void getsItsAssignmentBackAfterARestartOnceItsNewIdIsStored() {
        scene.form(a, b);

        Client restarted = scene.staticClient("b").join();
        assertThat(restarted.joined).isNull();
        scene.settleStores(NONE);

        assertThat(restarted.generation).isEqualTo(a.generation);
        assertThat(restarted.sync().assignment()).isEqualTo("b");
        assertThat(a.heartbeat()).isEqualTo(NONE);
    }

    @Test
    void theFormerProcessIsFencedEverywhereEvenAfterAFailover() {
        scene.form(a, b);
        Client restarted = scene.staticClient("b").join();
        scene.settleStores(NONE);
        assertThat(b.heartbeat()).isEqualTo(FENCED_INSTANCE_ID);

        scene.failOver(NO_DELAY);

        assertThat(List.of(
                        b.heartbeat(),
                        b.commit(),
                        b.leave(),
                        b.sync().synced.errorCode(),
                        b.join().joined.errorCode()))
                .containsOnly(FENCED_INSTANCE_ID);
        assertThat(restarted.heartbeat()).isEqualTo(NONE);
    }

    @Test
    void aRestartedLeaderIsToldToSkipTheAssignment() {
        scene.form(a, b);

        Client restarted = scene.staticClient("a").join();
        scene.settleStores(NONE);

        assertThat(restarted.joined.leader()).isEqualTo(restarted.id);
        assertThat(restarted.joined.skipAssignment()).isTrue();
        assertThat(restarted.membersSeen()).hasSize(2);
    }

    @Test
    void aRestartedLeaderTooOldForThatIsTreatedAsAFollowerUntilTheNextRebalance() {
        scene.form(a, b);
        Client restarted = scene.staticClient("a");
        restarted.version = 8;

        restarted.join();
        scene.settleStores(NONE);

        assertThat(restarted.joined.leader()).isNotEqualTo(restarted.id);
        assertThat(restarted.membersSeen()).isEmpty();
        restarted.join();
        assertThat(b.join().joined.leader()).isEqualTo(restarted.id);
    }

    @Test
    void aRestartThatCannotBeStoredIsRefusedAndMayBeRetried() {
        scene.form(a, b);
        Client restarted = scene.staticClient("b").join();
        scene.settleStores(COORDINATOR_NOT_AVAILABLE);
        assertThat(restarted.joined.errorCode()).isEqualTo(COORDINATOR_NOT_AVAILABLE);

        restarted.join();
        scene.settleStores(NONE);

        assertThat(restarted.sync().assignment()).isEqualTo("b");
    }

    @Test
    void aSecondRestartFencesTheFirstWhileThatWaits() {
        scene.form(a, b);
        Client first = scene.staticClient("b").join();
        Client second = scene.staticClient("b").join();

        scene.settleStores(NONE);

        assertThat(first.joined.errorCode()).isEqualTo(FENCED_INSTANCE_ID);
        assertThat(second.sync().assignment()).isEqualTo("b");
    }

    @Test
    void aRestartThatChangesTheProtocolRebalances() {
        scene.form(a.offering("range", "sticky"), b);

        Client restarted = scene.staticClient("b").offering("sticky").join();
        a.join();

        assertThat(restarted.joined.protocolName()).isEqualTo("sticky");
    }

    @Test
    void aRestartWhileTheLeaderAssignsToTheOldIdRebalances() {
        a.join();
        b.join();
        a.join();
        b.sync();

        scene.staticClient("b").join();

        assertThat(b.synced.errorCode()).isEqualTo(FENCED_INSTANCE_ID);
        assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    }

    @Test
    void keepsItsPlaceThroughARebalanceThatItMissesUntilItsSessionEnds() {
        a.sessionMs = 2 * REBALANCE_MS;
        scene.form(a, b);
        b.metadata = "changed";
        b.join();

        scene.pass(REBALANCE_MS);
        assertThat(b.membersSeen()).containsExactly("range:a", "range:changed");
        b.sync(a, b);
        scene.settleStores(NONE);
        scene.pass(REBALANCE_MS, b);

        assertThat(b.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(b.join().membersSeen()).containsExactly("range:changed");
    }

    @Test
    void aRebalanceThatNobodyJoinsWaitsForTheFirstToReturn() {
        a.sessionMs = 10 * REBALANCE_MS;
        scene.form(a, b);
        b.leave();
        scene.pass(3 * REBALANCE_MS);

        assertThat(scene.staticClient("a").join().joined.generationId()).isEqualTo(a.generation + 1);
    }

    @Test
    void anAdministratorRemovesItByInstanceId() {
        scene.form(a, b);

        assertThat(scene.staticClient("unknown").leave()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(scene.staticClient("b").leave()).isEqualTo(NONE);

        assertThat(b.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
    }
}
