package dev.odradek.server.group;

import static dev.odradek.protocol.ErrorCode.MEMBER_ID_REQUIRED;
import static dev.odradek.protocol.ErrorCode.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** A group, its clients and a clock that a test moves by hand. Writes stay open until the test settles them. */
final class GroupScene {
    static final int SESSION_MS = 10_000;
    static final int REBALANCE_MS = 60_000;
    static final GroupRules NO_DELAY = new GroupRules(6000, 1_800_000, Integer.MAX_VALUE, 0);

    final Queue<Effect.Store> openStores = new ArrayDeque<>();
    Group group;
    GroupMetadataValue stored;
    private long nowMs = -5000;
    private int idsGiven;

    GroupScene(GroupRules rules) {
        group = new Group(rules);
    }

    /** Fires the timer just when the group asks for it, as its owner does. */
    void pass(long durationMs) {
        long untilMs = nowMs + durationMs;
        while (group.nextDeadlineMs() <= untilMs) {
            nowMs = Math.max(nowMs, group.nextDeadlineMs());
            run(group.onTimer(nowMs));
            assertThat(group.nextDeadlineMs()).isGreaterThan(nowMs);
        }
        nowMs = untilMs;
    }

    /** Passes time while these clients heartbeat. */
    void pass(long durationMs, Client... alive) {
        for (long leftMs = durationMs; leftMs > 0; leftMs -= 1000) {
            Arrays.stream(alive).forEach(Client::heartbeat);
            pass(Math.min(leftMs, 1000));
        }
    }

    void settleStores(ErrorCode outcome) {
        while (!openStores.isEmpty()) {
            Effect.Store store = openStores.remove();
            stored = outcome == NONE ? store.value() : stored;
            run(group.onStored(store, outcome, nowMs));
        }
    }

    void failOver(GroupRules rules) {
        group = new Group(rules);
        run(group.restore(stored, nowMs));
    }

    /** New clients join one generation, led by the first, and have yet to sync. */
    void announce(Client... clients) {
        Arrays.stream(clients).forEach(Client::join);
        if (clients.length > 1) {
            clients[0].join();
        }
    }

    /** Makes a stable group of new clients, led by the first. Each is assigned its own name. */
    void form(Client... clients) {
        announce(clients);
        Arrays.stream(clients).forEach(client -> client.sync(clients));
        settleStores(NONE);
        assertThat(clients).allSatisfy(client -> assertThat(client.assignment()).isEqualTo(client.name));
    }

    Client client(String name) {
        return new Client(name, null);
    }

    Client staticClient(String name) {
        return new Client(name, name);
    }

    private void run(List<Effect> effects) {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Answer<?> answer) {
                answer.deliver();
            } else if (effect instanceof Effect.Store store) {
                openStores.add(store);
            }
        }
    }

    /** {@link #joined} and {@link #synced} are null while the latest request waits. */
    final class Client {
        final String name;
        String instanceId;
        String id = "";
        int generation = -1;
        int version = 9;
        int sessionMs = SESSION_MS;
        int rebalanceMs = REBALANCE_MS;
        String type = "consumer";
        List<String> protocols = List.of("range");
        String metadata;
        JoinGroupResponse joined;
        SyncGroupResponse synced;

        private Client(String name, String instanceId) {
            this.name = name;
            this.instanceId = instanceId;
            this.metadata = name;
        }

        Client offering(String... names) {
            protocols = List.of(names);
            return this;
        }

        /** Fetches an id first if it has to. */
        Client join() {
            sendJoin();
            return joined != null && joined.errorCode() == MEMBER_ID_REQUIRED ? sendJoin() : this;
        }

        Client sendJoin() {
            JoinGroupRequest request = new JoinGroupRequest()
                    .memberId(id)
                    .groupInstanceId(instanceId)
                    .sessionTimeoutMs(sessionMs)
                    .rebalanceTimeoutMs(rebalanceMs)
                    .protocolType(type);
            protocols.forEach(protocol -> request.protocols()
                    .add(new JoinGroupRequest.Protocol()
                            .name(protocol)
                            .metadata((protocol + ":" + metadata).getBytes(UTF_8))));
            String memberId = id.isEmpty() ? name + "-" + ++idsGiven : id;
            joined = null;
            run(group.join(new Joiner(request, version, memberId, name, "/127.0.0.1"), this::onJoined, nowMs));
            return this;
        }

        Client sync(Client... assignees) {
            SyncGroupRequest request = new SyncGroupRequest();
            for (Client assignee : assignees) {
                request.assignments()
                        .add(new SyncGroupRequest.Assignment()
                                .memberId(assignee.id)
                                .assignment(assignee.name.getBytes(UTF_8)));
            }
            return sync(request);
        }

        Client sync(SyncGroupRequest request) {
            synced = null;
            request.memberId(id).groupInstanceId(instanceId).generationId(generation);
            run(group.sync(request, response -> synced = response, nowMs));
            return this;
        }

        String assignment() {
            assertThat(synced.errorCode()).isEqualTo(NONE);
            return new String(synced.assignment(), UTF_8);
        }

        ErrorCode heartbeat() {
            return group.heartbeat(id, instanceId, generation, nowMs);
        }

        ErrorCode commit() {
            return group.allowCommit(id, instanceId, generation, nowMs);
        }

        ErrorCode leave() {
            List<LeaveGroupResponse> answers = new ArrayList<>();
            var leaver = new LeaveGroupRequest.Member().memberId(id).groupInstanceId(instanceId);
            run(group.leave(List.of(leaver), answers::add, nowMs));
            return answers.get(0).members().get(0).errorCode();
        }

        /** The members' metadata, as the leader was told it. */
        List<String> membersSeen() {
            return joined.members().stream()
                    .map(member -> new String(member.metadata(), UTF_8))
                    .toList();
        }

        private void onJoined(JoinGroupResponse response) {
            joined = response;
            id = response.memberId();
            generation = response.errorCode() == NONE ? response.generationId() : generation;
        }
    }
}
