package dev.odradek.server.controller;

import static dev.odradek.server.controller.ControlCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.network.BrokerLink;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.Security;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.server.zk.FaultyRelay;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.TopicAssignment;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ControllerTest {
    private static final TopicPartition T0 = new TopicPartition("t", 0);
    private static final NewTopic ON_BOTH = new NewTopic("t", -1, -1, List.of(List.of(0, 1)), Map.of());
    private static final long PATIENT_MS = 30_000;

    private final ControlCluster cluster = new ControlCluster();
    private final TestZooKeeper zooKeeper = cluster.zooKeeper;

    @AfterEach
    void close() throws Exception {
        cluster.close();
    }

    @Test
    void creationWaitsForASlowLeaderButNotForADeadBroker() throws Exception {
        ControlNode first = cluster.start();
        ControlNode slow = cluster.start();
        cluster.start().unplug();
        slow.disk = new CompletableFuture<>();

        CompletableFuture<TopicAssignment> patient =
                first.controller.createTopic(new NewTopic("t", 3, 3), false, PATIENT_MS);
        assertThatThrownBy(first.controller.createTopic(new NewTopic("u", 3, 3), false, 300)::get)
                .hasMessageContaining("not complete after 300 ms");
        assertThat(patient).isNotDone();
        slow.disk.complete(true);
        patient.get();

        assertThat(slow.leaders).containsKey(T0);
        assertThat(slow.metadata.view().topics()).containsKey("t");
    }

    @Test
    void aStoppingControllerHandsOverItsPartitionsAndThenItsSeat() throws Exception {
        ControlNode first = cluster.start();
        ControlNode second = cluster.start();
        first.controller.createTopic(ON_BOTH, false, PATIENT_MS).get();

        first.shutdown.run();
        assertThat(second.leaders).containsEntry(T0, 1);
        assertThat(first.leaders).isEmpty();

        first.controller.close();
        eventually(() -> second.metadata.view().controllerId() == 1);
        assertThat(zooKeeper.get("/controller_epoch")).isEqualTo("2");
    }

    @Test
    void aControllerWhoseSessionExpiresIsReplacedAndReturnsAsABroker() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay()) {
            ControlNode first = cluster.start(
                    "zookeeper.connect",
                    relay.address(),
                    "zookeeper.session.timeout.ms",
                    "2000",
                    "zookeeper.connection.timeout.ms",
                    "20000");
            ControlNode second = cluster.start();
            first.controller.createTopic(ON_BOTH, false, PATIENT_MS).get();

            relay.cut();
            CompletableFuture<?> stranded = first.controller.createTopic(new NewTopic("u", 1, 1), false, PATIENT_MS);
            eventually(() -> second.leaders.get(T0) == 1);
            assertThatThrownBy(stranded::get).hasMessageContaining("not the controller");

            relay.heal();
            eventually(() -> first.leaders.get(T0) == 1);
            assertThat(first.metadata.view().controllerId()).isOne();
            assertThat(first.controller.isActive()).isFalse();
            assertThat(zooKeeper.list("/brokers/topics")).containsExactly("t");
        }
    }

    @Test
    void recognisesItsOwnElectionAndTopicWhenTheRepliesAreLost() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay()) {
            ControlNode node = cluster.add("zookeeper.connect", relay.address());
            zooKeeper.put("/controller_epoch", "0");
            relay.loseNextReply();
            node.controller.start();
            eventually(() -> node.metadata.view().controllerId() == 0);

            relay.loseNextReply();
            TopicAssignment created = node.controller
                    .createTopic(new NewTopic("t", 1, 1), false, PATIENT_MS)
                    .get();

            assertThat(relay.lostReplies()).isEqualTo(2);
            assertThat(zooKeeper.get("/controller_epoch")).isEqualTo("1");
            assertThat(zooKeeper.get("/brokers/topics/t")).contains(created.id().toString());
            assertThat(node.leaders).containsEntry(T0, 0);
            node.close();
        }
    }

    @Test
    void followsWhatOthersWriteAndCarriesOnAfterAConflict() throws Exception {
        ControlNode first = cluster.start();
        ControlNode second = cluster.start();
        zooKeeper.put("/brokers/topics/broken", "{");
        zooKeeper.put("/brokers/topics/t", "{\"version\":1,\"partitions\":{\"0\":[1,0]}}");
        eventually(() -> first.leaders.containsKey(T0));
        assertThat(zooKeeper.get("/brokers/topics/t")).contains("topic_id");

        String state = "/brokers/topics/t/partitions/0/state";
        zooKeeper.put(state, "{\"controller_epoch\":1,\"leader\":1,\"version\":1,\"leader_epoch\":8,\"isr\":[1,0]}");
        second.close();
        eventually(() -> first.leaders.get(T0) == 0);
        assertThat(zooKeeper.get(state)).contains("\"leader_epoch\":9");

        zooKeeper.put("/admin/delete_topics/never-existed", "");
        eventually(() -> zooKeeper.list("/admin/delete_topics").isEmpty());
    }

    @Test
    void aQueueThatOverflowsDropsItsBacklogAndSaysSo() throws Exception {
        ControlNode stuck = cluster.add();
        stuck.disk = new CompletableFuture<>();
        EventLoop loop = ControlNode.LOOPS.next();
        AtomicInteger answers = new AtomicInteger();
        AtomicInteger overflows = new AtomicInteger();
        ControlQueue queue = new ControlQueue(
                loop,
                new BrokerLink(loop, stuck.address(), ConnectionOptions.of("test", Security.NONE)),
                PATIENT_MS,
                (request, response) -> answers.incrementAndGet(),
                overflows::incrementAndGet);
        for (int i = 0; i < ControlQueue.CAPACITY + 2; i++) {
            queue.add(new LeaderAndIsrRequest());
        }
        eventually(() -> overflows.get() == 1);
        stuck.disk.complete(true);

        assertThat(queue.whenAnswered().get()).isTrue();
        assertThat(answers).hasValue(2);
        queue.close();
    }
}
