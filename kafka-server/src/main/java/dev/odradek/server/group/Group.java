package dev.odradek.server.group;

import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.server.coordinator.Tenure.NEVER;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The membership of one group, as a state machine without I/O or a clock. After an event that returns effects, the
 * caller carries them out and arranges for {@link #onTimer} at {@link #nextDeadlineMs}. The others only ever put a
 * deadline off.
 */
final class Group {
    /** How soon a rebalance that no member has joined may look again. */
    private static final int MIN_JOIN_WAIT_MS = 1000;

    enum Phase {
        EMPTY,
        /** The first members have joined, and the group waits for more so as to rebalance once and not for each. */
        GATHERING,
        /** Waiting for every member to join again. */
        JOINING,
        /** The generation is announced; waiting for the leader's assignment. */
        ASSIGNING,
        /** Waiting for the assignment to be replicated. */
        STORING,
        STABLE
    }

    private final GroupRules rules;
    private final Roster roster = new Roster();
    private final List<Effect> effects = new ArrayList<>();
    private Phase phase = Phase.EMPTY;
    private Generation generation = Generation.NONE;
    private String protocolType = "";
    private long gatheringSinceMs;
    private long joinDeadlineMs = NEVER;

    Group(GroupRules rules) {
        this.rules = rules;
    }

    /** The first event of a group that has a record. Sessions start afresh, since members could not reach us before. */
    List<Effect> restore(GroupMetadataValue stored, long nowMs) {
        generation = Generation.of(stored);
        protocolType = stored.protocolType();
        stored.members().forEach(member -> roster.add(new Member(member, generation.protocol(), nowMs)));
        phase = stored.members().isEmpty() ? Phase.EMPTY : Phase.STABLE;
        if (stored.members().size() > rules.maxSize()) {
            rebalance("it has more members than group.max.size", nowMs);
        }
        return finish(nowMs);
    }

    List<Effect> join(Joiner joiner, Consumer<JoinGroupResponse> waiter, long nowMs) {
        Member known = roster.find(joiner.memberId(), joiner.instanceId());
        ErrorCode error = checkJoin(joiner, known);
        if (error == NONE && !hasRoomFor(known)) {
            error = ErrorCode.GROUP_MAX_SIZE_REACHED;
            roster.withdrawPromise(joiner.memberId());
            if (known != null) {
                evict(known, "exceeds group.max.size", nowMs);
            }
        } else if (error == NONE && joiner.needsIdFirst()) {
            error = ErrorCode.MEMBER_ID_REQUIRED;
            roster.promise(joiner.memberId(), nowMs + joiner.request().sessionTimeoutMs());
        }

        if (error != NONE) {
            effects.add(new Effect.Answer<>(waiter, joiner.refusal(error)));
        } else if (known == null) {
            admit(joiner, waiter, nowMs);
        } else if (joiner.isAnonymous()) {
            succeed(known, joiner, waiter, nowMs);
        } else {
            rejoin(known, joiner, waiter, nowMs);
        }
        return finish(nowMs);
    }

    List<Effect> sync(SyncGroupRequest request, Consumer<SyncGroupResponse> waiter, long nowMs) {
        ErrorCode error = checkSync(request);
        if (error != NONE) {
            effects.add(new Effect.Answer<>(waiter, new SyncGroupResponse().errorCode(error)));
            return finish(nowMs);
        }
        Member member = member(request.memberId());
        member.awaitSync(waiter, nowMs, effects);
        if (phase == Phase.STABLE) {
            member.answerSync(generation.syncResponse(member), nowMs, effects);
        } else if (phase == Phase.ASSIGNING && generation.isLedBy(member)) {
            Map<String, byte[]> assignments = new HashMap<>();
            request.assignments().forEach(given -> assignments.put(given.memberId(), given.assignment()));
            roster.members().forEach(each -> each.assign(assignments.getOrDefault(each.id(), Messages.NO_BYTES)));
            phase = Phase.STORING;
            effects.add(new Effect.Store(generation.toStored(roster), null));
        }
        return finish(nowMs);
    }

    /** An entry may name a static member by its instance id alone, as an administrator does. */
    List<Effect> leave(List<LeaveGroupRequest.Member> leavers, Consumer<LeaveGroupResponse> waiter, long nowMs) {
        LeaveGroupResponse response = new LeaveGroupResponse();
        for (LeaveGroupRequest.Member leaver : leavers) {
            response.members()
                    .add(new LeaveGroupResponse.Member()
                            .memberId(leaver.memberId())
                            .groupInstanceId(leaver.groupInstanceId())
                            .errorCode(leave(leaver.memberId(), leaver.groupInstanceId(), nowMs)));
        }
        effects.add(new Effect.Answer<>(waiter, response));
        return finish(nowMs);
    }

    ErrorCode heartbeat(String memberId, @Nullable String instanceId, int generationId, long nowMs) {
        ErrorCode error = checkCurrent(memberId, instanceId, generationId);
        if (error != NONE) {
            return error;
        }
        member(memberId).heardAt(nowMs);
        return isJoining() ? ErrorCode.REBALANCE_IN_PROGRESS : NONE;
    }

    /**
     * Whether this sender may commit offsets. A member may while the group waits for it to join again, which is when
     * it gives up its partitions. A sender outside any generation may only while there are no members.
     */
    ErrorCode allowCommit(String memberId, @Nullable String instanceId, int generationId, long nowMs) {
        if (generationId < 0 && phase == Phase.EMPTY) {
            return NONE;
        }
        ErrorCode error = checkCurrent(memberId, instanceId, generationId);
        if (error != NONE) {
            return error;
        }
        member(memberId).heardAt(nowMs);
        return isSyncing() ? ErrorCode.REBALANCE_IN_PROGRESS : NONE;
    }

    /** A producer that names no member is fenced by its own epoch alone. One that does may commit in a rebalance too. */
    ErrorCode allowTransactionalCommit(String memberId, @Nullable String instanceId, int generationId) {
        boolean outsider = generationId < 0 && (phase == Phase.EMPTY || (memberId.isEmpty() && instanceId == null));
        return outsider ? NONE : checkCurrent(memberId, instanceId, generationId);
    }

    /** An outcome that later events have overtaken changes nothing. */
    List<Effect> onStored(Effect.Store store, ErrorCode error, long nowMs) {
        if (store.value().generation() == generation.id()) {
            String successorId = store.successorId();
            if (successorId != null && phase == Phase.STABLE) {
                resume(roster.find(successorId, null), error, nowMs);
            } else if (successorId == null && phase == Phase.STORING) {
                handOutAssignment(error, nowMs);
            }
        }
        return finish(nowMs);
    }

    List<Effect> onTimer(long nowMs) {
        roster.expirePromises(nowMs);
        for (Member member : roster.those(member -> member.deadlineMs() <= nowMs)) {
            evict(member, member.reasonForLapsing(), nowMs);
        }
        return finish(nowMs);
    }

    long nextDeadlineMs() {
        return Math.min(joinDeadlineMs, roster.nextDeadlineMs());
    }

    /** Whether a new group would be just the same. */
    boolean isBlank() {
        return phase == Phase.EMPTY && generation.id() == 0 && !roster.hasPromises();
    }

    GroupStatus status() {
        return new GroupStatus(phase, protocolType, generation, roster);
    }

    private ErrorCode checkJoin(Joiner joiner, @Nullable Member known) {
        if (!rules.allowsSession(joiner.request().sessionTimeoutMs())) {
            return ErrorCode.INVALID_SESSION_TIMEOUT;
        }
        boolean promised = joiner.instanceId() == null && roster.isPromised(joiner.memberId());
        ErrorCode identity =
                joiner.isAnonymous() || promised ? NONE : roster.identify(joiner.memberId(), joiner.instanceId());
        if (identity != NONE) {
            return identity;
        }
        String type = joiner.request().protocolType();
        boolean typeFits = roster.members().isEmpty() ? !type.isEmpty() : type.equals(protocolType);
        return typeFits && roster.sharesProtocol(joiner.protocols().keySet(), known)
                ? NONE
                : ErrorCode.INCONSISTENT_GROUP_PROTOCOL;
    }

    /** In a rebalance the places go to the first to join, which is how an oversized group shrinks. */
    private boolean hasRoomFor(@Nullable Member known) {
        if (roster.members().size() < rules.maxSize()) {
            return true;
        }
        if (isJoining()) {
            return (known != null && known.isWaitingToJoin())
                    || roster.those(Member::isWaitingToJoin).size() < rules.maxSize();
        }
        return known != null;
    }

    private ErrorCode checkSync(SyncGroupRequest request) {
        ErrorCode error = checkCurrent(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != NONE) {
            return error;
        }
        if (!generation.agreesWith(request)) {
            return ErrorCode.INCONSISTENT_GROUP_PROTOCOL;
        }
        return isJoining() ? ErrorCode.REBALANCE_IN_PROGRESS : NONE;
    }

    private ErrorCode checkCurrent(String memberId, @Nullable String instanceId, int generationId) {
        ErrorCode identity = roster.identify(memberId, instanceId);
        return identity == NONE && generationId != generation.id() ? ErrorCode.ILLEGAL_GENERATION : identity;
    }

    private void admit(Joiner joiner, Consumer<JoinGroupResponse> waiter, long nowMs) {
        Member member = new Member(joiner, nowMs);
        member.awaitJoin(joiner, waiter, effects);
        roster.add(member);
        protocolType = joiner.request().protocolType();
        if (phase == Phase.EMPTY && rules.initialDelayMs() > 0) {
            phase = Phase.GATHERING;
            gatheringSinceMs = nowMs;
        }
        if (phase == Phase.GATHERING) {
            joinDeadlineMs = Math.min(nowMs + rules.initialDelayMs(), gatheringSinceMs + roster.rebalanceTimeoutMs());
        }
        rebalance(member.id() + " joined", nowMs);
    }

    /** A static member's new process takes the old one's place and assignment, if possible without a rebalance. */
    private void succeed(Member former, Joiner joiner, Consumer<JoinGroupResponse> waiter, long nowMs) {
        former.refuseAll(ErrorCode.FENCED_INSTANCE_ID, nowMs, effects);
        roster.remove(former);
        Member member = new Member(joiner, nowMs);
        member.awaitJoin(joiner, waiter, effects);
        member.assign(former.assignment());
        roster.add(member);
        if (generation.isLedBy(former)) {
            generation = generation.withLeader(member.id());
        }
        if (phase == Phase.STABLE && roster.electProtocol(leaderOr(member)).equals(generation.protocol())) {
            // A later coordinator must know the new id, or it would fence the wrong process.
            effects.add(new Effect.Store(generation.toStored(roster), member.id()));
        } else {
            rebalance(member.id() + " took the place of " + former.id(), nowMs);
        }
    }

    private void resume(@Nullable Member successor, ErrorCode error, long nowMs) {
        if (successor == null || !successor.isWaitingToJoin()) {
            return;
        }
        if (error == NONE) {
            successor.answerJoin(
                    generation.resumeResponse(successor, roster), roster.rebalanceTimeoutMs(), nowMs, effects);
        } else {
            successor.refuseAll(error, nowMs, effects);
        }
    }

    /** With nothing new to say, a member has only missed its answer. A leader joins because it wants to reassign. */
    private void rejoin(Member member, Joiner joiner, Consumer<JoinGroupResponse> waiter, long nowMs) {
        boolean settled = isSyncing() || (phase == Phase.STABLE && !generation.isLedBy(member));
        boolean unchanged = member.offersExactly(joiner.protocols());
        member.awaitJoin(joiner, waiter, effects);
        if (settled && unchanged) {
            member.answerJoin(generation.joinResponse(member, roster), roster.rebalanceTimeoutMs(), nowMs, effects);
        } else {
            rebalance(member.id() + " joined again", nowMs);
        }
    }

    private ErrorCode leave(String memberId, @Nullable String instanceId, long nowMs) {
        if (roster.withdrawPromise(memberId)) {
            return NONE;
        }
        Member member = roster.find(memberId, instanceId);
        if (member == null || !(memberId.isEmpty() || memberId.equals(member.id()))) {
            return roster.identify(memberId, instanceId);
        }
        evict(member, "left", nowMs);
        return NONE;
    }

    private void evict(Member member, String reason, long nowMs) {
        member.refuseAll(ErrorCode.UNKNOWN_MEMBER_ID, nowMs, effects);
        roster.remove(member);
        effects.add(new Effect.Note("lost " + member.id() + ", which " + reason));
        rebalance("it lost a member", nowMs);
    }

    private void rebalance(String reason, long nowMs) {
        if (!isJoining()) {
            roster.members().forEach(member -> member.refuseSync(ErrorCode.REBALANCE_IN_PROGRESS, nowMs, effects));
            phase = Phase.JOINING;
            joinDeadlineMs = nowMs + roster.rebalanceTimeoutMs();
            effects.add(new Effect.Note("is rebalancing because " + reason));
        }
    }

    /** Ends every event, since any of them may be the last that a rebalance was waiting for. */
    private List<Effect> finish(long nowMs) {
        if (nowMs >= joinDeadlineMs || (phase == Phase.JOINING && roster.allHaveJoined())) {
            endJoining(nowMs);
        }
        List<Effect> result = List.copyOf(effects);
        effects.clear();
        return result;
    }

    /** A static member that is late stays, and is assigned partitions, until its session runs out. */
    private void endJoining(long nowMs) {
        for (Member late : roster.those(member -> !member.isWaitingToJoin() && member.instanceId() == null)) {
            evict(late, "did not join the rebalance in time", nowMs);
        }
        List<Member> joined = roster.those(Member::isWaitingToJoin);
        if (roster.members().isEmpty()) {
            begin(Phase.EMPTY, "", "");
            effects.add(new Effect.Store(generation.toStored(roster), null));
        } else if (joined.isEmpty()) {
            phase = Phase.JOINING;
            joinDeadlineMs = nowMs + Math.max(roster.rebalanceTimeoutMs(), MIN_JOIN_WAIT_MS);
        } else {
            Member leader =
                    joined.stream().filter(generation::isLedBy).findAny().orElse(joined.get(0));
            begin(Phase.ASSIGNING, roster.electProtocol(leader), leader.id());
            int timeoutMs = roster.rebalanceTimeoutMs();
            joined.forEach(each -> each.answerJoin(generation.joinResponse(each, roster), timeoutMs, nowMs, effects));
        }
    }

    private void begin(Phase first, String protocol, String leaderId) {
        phase = first;
        joinDeadlineMs = NEVER;
        generation = new Generation(generation.id() + 1, protocolType, protocol, leaderId);
        effects.add(new Effect.Note("began generation " + generation.id() + " with "
                + roster.members().size() + " member(s)"));
    }

    private void handOutAssignment(ErrorCode error, long nowMs) {
        if (error == NONE) {
            phase = Phase.STABLE;
            roster.members().forEach(member -> member.answerSync(generation.syncResponse(member), nowMs, effects));
        } else {
            roster.members().forEach(member -> member.refuseSync(error, nowMs, effects));
            rebalance("its assignment was not stored", nowMs);
        }
    }

    private boolean isJoining() {
        return phase == Phase.GATHERING || phase == Phase.JOINING;
    }

    private boolean isSyncing() {
        return phase == Phase.ASSIGNING || phase == Phase.STORING;
    }

    private Member member(String id) {
        return Objects.requireNonNull(roster.find(id, null));
    }

    private Member leaderOr(Member otherwise) {
        return Objects.requireNonNullElse(roster.find(generation.leaderId(), null), otherwise);
    }

    long weightOfMembers() {
        return roster.weight();
    }
}
