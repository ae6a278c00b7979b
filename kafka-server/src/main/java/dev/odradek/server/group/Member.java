package dev.odradek.server.group;

import static dev.odradek.server.coordinator.Tenure.NEVER;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One member of a group: what it offers, what it was given, the request it waits on, and when it lapses. */
final class Member {
    /** A client that has not yet been told of any generation may have given up and joined again under another id. */
    static final int NEWCOMER_WAIT_MS = 300_000;

    private record WaitingJoin(Joiner joiner, Consumer<JoinGroupResponse> waiter) {}

    private final String id;
    private final @Nullable String instanceId;
    private final String clientId;
    private final String clientHost;
    private int sessionTimeoutMs;
    private int rebalanceTimeoutMs;
    /** The metadata is the clients' business, and is relayed untouched. */
    private Map<String, byte[]> protocols = Map.of();

    /** Of all but the assignment. It is kept, since each event of the group adds up those of all members. */
    private long weight;

    private byte[] assignment = Messages.NO_BYTES;
    private @Nullable WaitingJoin waitingJoin;
    private @Nullable Consumer<SyncGroupResponse> waitingSync;
    private long sessionDeadlineMs = NEVER;
    private long syncDeadlineMs = NEVER;
    private long newcomerDeadlineMs = NEVER;

    Member(Joiner joiner, long nowMs) {
        id = joiner.memberId();
        instanceId = joiner.instanceId();
        clientId = joiner.clientId();
        clientHost = joiner.clientHost();
        newcomerDeadlineMs = nowMs + NEWCOMER_WAIT_MS;
    }

    /** Only the protocol in use is stored; the member names its others when it next joins. */
    Member(GroupMetadataValue.Member stored, String protocol, long nowMs) {
        id = stored.memberId();
        instanceId = stored.groupInstanceId();
        clientId = stored.clientId();
        clientHost = stored.clientHost();
        offer(Map.of(protocol, stored.subscription()));
        assignment = stored.assignment();
        setTimeouts(stored.sessionTimeout(), stored.rebalanceTimeout());
        heardAt(nowMs);
    }

    GroupMetadataValue.Member toStored(String protocol) {
        return new GroupMetadataValue.Member()
                .memberId(id)
                .groupInstanceId(instanceId)
                .clientId(clientId)
                .clientHost(clientHost)
                .sessionTimeout(sessionTimeoutMs)
                .rebalanceTimeout(rebalanceTimeoutMs)
                .subscription(metadata(protocol))
                .assignment(assignment);
    }

    JoinGroupResponse.Member toListed(String protocol) {
        return new JoinGroupResponse.Member()
                .memberId(id)
                .groupInstanceId(instanceId)
                .metadata(metadata(protocol));
    }

    /** Without the metadata and the assignment, which hold only while the group is stable. */
    DescribeGroupsResponse.Member toDescribed() {
        return new DescribeGroupsResponse.Member()
                .memberId(id)
                .groupInstanceId(instanceId)
                .clientId(clientId)
                .clientHost(clientHost);
    }

    long weight() {
        return weight + assignment.length;
    }

    private void offer(Map<String, byte[]> offered) {
        protocols = offered;
        weight = Weights.ofMember(id, clientId, instanceId, offered);
    }

    String id() {
        return id;
    }

    /** Set for a static member, which keeps its place through a restart. */
    @Nullable
    String instanceId() {
        return instanceId;
    }

    int rebalanceTimeoutMs() {
        return rebalanceTimeoutMs;
    }

    /** Best liked first. */
    Set<String> protocolNames() {
        return protocols.keySet();
    }

    boolean offersExactly(Map<String, byte[]> offered) {
        return List.copyOf(protocols.keySet()).equals(List.copyOf(offered.keySet()))
                && offered.entrySet().stream().allMatch(it -> Arrays.equals(it.getValue(), metadata(it.getKey())));
    }

    byte[] assignment() {
        return assignment;
    }

    void assign(byte[] assignment) {
        this.assignment = assignment;
    }

    boolean isWaitingToJoin() {
        return waitingJoin != null;
    }

    boolean canSkipAssignment() {
        return waitingJoin != null && waitingJoin.joiner().canSkipAssignment();
    }

    /** An earlier request that still waits is answered, or it would hold up its connection for ever. */
    void awaitJoin(Joiner joiner, Consumer<JoinGroupResponse> waiter, List<Effect> effects) {
        refuseJoin(ErrorCode.REBALANCE_IN_PROGRESS, effects);
        waitingJoin = new WaitingJoin(joiner, waiter);
        offer(joiner.protocols());
        setTimeouts(joiner.request().sessionTimeoutMs(), joiner.request().rebalanceTimeoutMs());
    }

    /** From here the member must both heartbeat and, within {@code syncTimeoutMs}, ask for its assignment. */
    void answerJoin(JoinGroupResponse response, int syncTimeoutMs, long nowMs, List<Effect> effects) {
        effects.add(new Effect.Answer<>(Objects.requireNonNull(waitingJoin).waiter(), response));
        waitingJoin = null;
        newcomerDeadlineMs = NEVER;
        syncDeadlineMs = nowMs + syncTimeoutMs;
        heardAt(nowMs);
    }

    void awaitSync(Consumer<SyncGroupResponse> waiter, long nowMs, List<Effect> effects) {
        refuseSync(ErrorCode.REBALANCE_IN_PROGRESS, nowMs, effects);
        waitingSync = waiter;
    }

    /** Does nothing if the member is not waiting. */
    void answerSync(SyncGroupResponse response, long nowMs, List<Effect> effects) {
        if (waitingSync != null) {
            effects.add(new Effect.Answer<>(waitingSync, response));
            waitingSync = null;
            heardAt(nowMs);
        }
    }

    /** Also frees the member of its duty to sync. */
    void refuseSync(ErrorCode error, long nowMs, List<Effect> effects) {
        answerSync(new SyncGroupResponse().errorCode(error), nowMs, effects);
        syncDeadlineMs = NEVER;
    }

    void refuseAll(ErrorCode error, long nowMs, List<Effect> effects) {
        refuseJoin(error, effects);
        refuseSync(error, nowMs, effects);
        heardAt(nowMs);
    }

    void heardAt(long nowMs) {
        sessionDeadlineMs = nowMs + sessionTimeoutMs;
    }

    /** A member cannot heartbeat while its request waits, so its session does not run then. */
    long deadlineMs() {
        if (waitingJoin != null) {
            return newcomerDeadlineMs;
        }
        return waitingSync != null ? NEVER : Math.min(sessionDeadlineMs, syncDeadlineMs);
    }

    String reasonForLapsing() {
        if (waitingJoin != null) {
            return "waited too long to join";
        }
        return syncDeadlineMs < sessionDeadlineMs ? "did not ask for its assignment" : "missed its heartbeats";
    }

    private void refuseJoin(ErrorCode error, List<Effect> effects) {
        if (waitingJoin != null) {
            effects.add(new Effect.Answer<>(
                    waitingJoin.waiter(), waitingJoin.joiner().refusal(error)));
            waitingJoin = null;
        }
    }

    byte[] metadata(String protocol) {
        return Objects.requireNonNull(protocols.get(protocol), "a member lacks its group's protocol");
    }

    /** The first versions of the request and of the record have only the one timeout. */
    private void setTimeouts(int sessionMs, int rebalanceMs) {
        sessionTimeoutMs = sessionMs;
        rebalanceTimeoutMs = rebalanceMs < 0 ? sessionMs : rebalanceMs;
    }
}
