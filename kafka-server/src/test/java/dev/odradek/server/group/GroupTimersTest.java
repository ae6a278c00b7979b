package dev.odradek.server.group;

import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.REBALANCE_IN_PROGRESS;
import static dev.odradek.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.odradek.server.group.GroupScene.NO_DELAY;
import static dev.odradek.server.group.GroupScene.REBALANCE_MS;
import static dev.odradek.server.group.GroupScene.SESSION_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.server.group.GroupScene.Client;
import org.junit.jupiter.api.Test;

/** What the passing of time does to a group: sessions, rebalance timeouts and the initial delay. */
class GroupTimersTest {
    private final GroupScene scene = new GroupScene(NO_DELAY);
    private final Client a = scene.client("a");
    private final Client b = scene.client("b");

    @Test
    void aRebalanceWaitsForAPromisedIdUntilItsSessionWouldEnd() {
        scene.form(a);
        b.sendJoin();
        assertThat(a.join().joined).isNull();

        scene.pass(SESSION_MS);

        assertThat(a.membersSeen()).hasSize(1);
        assertThat(b.sendJoin().joined.errorCode()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void promisedIdsAreBoundedAndLeaveNothingBehind() {
        a.sendJoin();
        for (int i = 0; i < Roster.MAX_PROMISED_IDS; i++) {
            scene.client("other").sendJoin();
        }
        assertThat(a.sendJoin().joined.errorCode()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(scene.group.isBlank()).isFalse();

        scene.pass(SESSION_MS);

        assertThat(scene.group.isBlank()).isTrue();
    }

    @Test
    void aSilentMemberIsEvictedWhenItsSessionEnds() {
        scene.form(a, b);
        scene.pass(SESSION_MS - 1, b);
        assertThat(b.heartbeat()).isEqualTo(NONE);

        scene.pass(1);

        assertThat(a.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(b.join().joined.leader()).isEqualTo(b.id);
    }

    @Test
    void aMemberThatHeartbeatsButDoesNotJoinIsEvictedAtTheRebalanceTimeout() {
        scene.form(a);
        b.join();
        scene.pass(REBALANCE_MS - 1, a);
        assertThat(b.joined).isNull();

        scene.pass(1);

        assertThat(b.membersSeen()).containsExactly("range:b");
        assertThat(a.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void withoutARebalanceTimeoutTheSessionTimeoutServes() {
        a.rebalanceMs = -1;
        b.rebalanceMs = -1;
        scene.form(a);
        assertThat(b.join().joined).isNull();

        scene.pass(SESSION_MS, a);

        assertThat(b.membersSeen()).containsExactly("range:b");
    }

    @Test
    void aLeaderThatHeartbeatsButNeverSyncsIsEvicted() {
        scene.announce(a, b);
        b.sync();
        scene.pass(REBALANCE_MS - 1, a);
        assertThat(b.synced).isNull();

        scene.pass(1);

        assertThat(b.synced.errorCode()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(a.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void aFollowerThatHeartbeatsButNeverSyncsIsEvicted() {
        scene.announce(a, b);
        a.sync(a, b);
        scene.settleStores(NONE);

        scene.pass(REBALANCE_MS, a, b);

        assertThat(a.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(b.heartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
    }

    @Test
    void aNewcomerThatMayHaveGivenUpExpiresInALongRebalance() {
        a.rebalanceMs = Integer.MAX_VALUE;
        scene.form(a);
        b.join();

        scene.pass(Member.NEWCOMER_WAIT_MS, a);

        assertThat(b.joined.errorCode()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(a.join().membersSeen()).containsExactly("range:a");
    }

    @Test
    void anEmptyGroupWaitsForMoreMembersAfterEachArrival() {
        GroupScene delayed = new GroupScene(initialDelay(3000));
        Client first = delayed.client("first").join();
        delayed.pass(2999);
        delayed.client("second").join();
        delayed.pass(2999);
        assertThat(first.joined).isNull();

        delayed.pass(1);

        assertThat(first.generation).isEqualTo(1);
        assertThat(first.membersSeen()).hasSize(2);
    }

    @Test
    void arrivalsCannotStretchTheInitialDelayPastTheRebalanceTimeout() {
        GroupScene delayed = new GroupScene(initialDelay(REBALANCE_MS - 10));
        Client first = delayed.client("first").join();
        delayed.pass(REBALANCE_MS - 20);
        delayed.client("second").join();

        delayed.pass(20);

        assertThat(first.membersSeen()).hasSize(2);
    }

    private static GroupRules initialDelay(int delayMs) {
        return new GroupRules(0, Integer.MAX_VALUE, Integer.MAX_VALUE, delayMs);
    }
}
