package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ControllerZnodesTest {
    private static final Uuid ID = Uuid.fromString("9xDi4EXrQQKE2RcuMzM-pw");
    private static final LeaderAndIsr FIRST_STATE = new LeaderAndIsr(0, 0, List.of(0, 1), 0);

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private final ControllerSeat seat = TestZooKeeper.seat(zk, 0);
    private final ControllerTerm term = seat.claim();

    private void commit(ZkWrite... writes) {
        ClusterWriter.commit(zk, term, List.of(writes));
    }

    private ClusterSnapshot load() {
        return new ClusterReader(zk, () -> {}, topic -> {}).loadAndWatch();
    }

    @Test
    void eligibleReplicasAreStoredWithTheStateAndAreVoidForAnyOther() throws Exception {
        TopicPartition id = new TopicPartition("orders", 0);
        Eligible eligible = new Eligible(ID, List.of(1), 1);
        Reign reign = new Reign(1, 1, Map.of(0, 1L << 40), List.of(2));
        commit(
                new ZkWrite.CreateTopic("orders", new TopicAssignment(ID, List.of(List.of(0, 1))), Map.of()),
                new ZkWrite.SetState(id, FIRST_STATE, Eligible.NONE, false),
                new ZkWrite.SetState(id, alone(1), eligible, false),
                new ZkWrite.SetState(id, alone(2), eligible, true),
                new ZkWrite.SetReign(reign));
        assertThat(load().states().get(id).eligible()).isEqualTo(eligible);
        assertThat(load().reign()).isEqualTo(reign);

        String statePath = "/brokers/topics/orders/partitions/0/state";
        zooKeeper.put(statePath, zooKeeper.get(statePath));
        assertThat(load().states().get(id).eligible()).isEqualTo(Eligible.NONE);
        commit(new ZkWrite.SetState(id, alone(4), new Eligible(Uuid.randomUuid(), List.of(1), 1), false));
        assertThat(load().states().get(id).eligible()).isEqualTo(Eligible.NONE);

        commit(new ZkWrite.SetState(id, alone(5), Eligible.NONE, true));
        assertThat(zooKeeper.list("/odradek/eligible/orders")).isEmpty();
        commit(new ZkWrite.RemoveTopic("orders"));
        assertThat(zooKeeper.list("/odradek/eligible")).isEmpty();
    }

    private static LeaderAndIsr alone(int partitionEpoch) {
        return new LeaderAndIsr(0, 0, List.of(0), partitionEpoch);
    }

    @Test
    void writesWhatKafkaWritesOverTheLeftoversOfACrash() throws Exception {
        zooKeeper.put("/config/topics/orders", "{\"version\":1,\"config\":{\"left\":\"over\"}}");
        TopicAssignment moving = new TopicAssignment(
                ID, List.of(List.of(2, 1, 0), List.of(1, 2)), Map.of(0, List.of(2)), Map.of(), Map.of());
        commit(new ZkWrite.CreateTopic("orders", moving, Map.of("retention.ms", "5")));
        zooKeeper.put("/brokers/topics/orders/partitions/0", "");
        commit(
                new ZkWrite.SetState(new TopicPartition("orders", 0), FIRST_STATE, Eligible.NONE, false),
                new ZkWrite.ReserveProducerIds(1, 2000, 2999, 0));

        assertThat(json("/controller"))
                .matches("\\{'version':2,'brokerid':0,'timestamp':'\\d+','kraftControllerEpoch':-1}");
        assertThat(json("/controller_epoch")).isEqualTo("1");
        assertThat(term).isEqualTo(new ControllerTerm(1, 1));
        assertThat(json("/feature")).isEqualTo("{'features':{},'version':2,'status':1}");
        assertThat(json("/config/topics/orders")).isEqualTo("{'version':1,'config':{'retention.ms':'5'}}");
        assertThat(json("/brokers/topics/orders"))
                .isEqualTo("{'partitions':{'0':[2,1,0],'1':[1,2]},'topic_id':'9xDi4EXrQQKE2RcuMzM-pw',"
                        + "'adding_replicas':{'0':[2]},'removing_replicas':{},'version':3}");
        assertThat(json("/brokers/topics/orders/partitions/0/state"))
                .isEqualTo("{'controller_epoch':1,'leader':0,'version':1,'leader_epoch':0,'isr':[0,1]}");
        assertThat(json("/latest_producer_id_block"))
                .isEqualTo("{'version':1,'broker':1,'block_start':'2000','block_end':'2999'}");
        ClusterSnapshot snapshot = load();
        assertThat(snapshot.topics())
                .containsExactly(new StoredTopic("orders", moving, 0, Map.of("retention.ms", "5"), false));
        assertThat(snapshot.states().values()).extracting(StoredState::state).containsExactly(FIRST_STATE);
        assertThat(snapshot.nextProducerId()).isEqualTo(3000);
    }

    private String json(String path) throws Exception {
        return zooKeeper.get(path).replace('"', '\'');
    }

    @Test
    void splitsWhatExceedsOneRequestAndRemovesItAllAgain() throws Exception {
        String name = "n".repeat(249);
        int count = 2500;
        List<ZkWrite> writes = new ArrayList<>();
        writes.add(new ZkWrite.CreateTopic(
                name, new TopicAssignment(ID, Collections.nCopies(count, List.of(0, 1))), Map.of()));
        for (int index = 0; index < count; index++) {
            writes.add(new ZkWrite.SetState(new TopicPartition(name, index), FIRST_STATE, Eligible.NONE, false));
        }
        ClusterWriter.commit(zk, term, writes);
        assertThat(load().states()).hasSize(count);

        commit(new ZkWrite.MarkForDeletion(name));
        commit(new ZkWrite.RemoveTopic(name));
        for (String parent : List.of("/brokers/topics", "/config/topics", "/admin/delete_topics")) {
            assertThat(zooKeeper.list(parent)).isEmpty();
        }
    }

    @Test
    void fencesADeposedController() throws Exception {
        try (ZkClient other = TestZooKeeper.connect(zooKeeper.config())) {
            ControllerSeat rival = TestZooKeeper.seat(other, 1);
            assertThat(rival.claim()).isNull();
            assertThat(seat.claim()).isEqualTo(term);

            zooKeeper.delete("/controller");
            assertThat(rival.claim()).isEqualTo(new ControllerTerm(2, 2));

            assertThatThrownBy(() -> commit(new ZkWrite.MarkForDeletion("orders")))
                    .isInstanceOf(ZkException.class);
            assertThatThrownBy(this::commit).isInstanceOf(ZkException.class);
            assertThat(zooKeeper.list("/admin/delete_topics")).isEmpty();
            seat.vacate(term);
            assertThat(seat.claim()).isNull();
        }
    }

    @Test
    void electsAnewWhenTheEpochWasChangedByHand() throws Exception {
        zooKeeper.put("/controller_epoch", "41\n");
        assertThat(seat.claim()).isEqualTo(new ControllerTerm(42, 3));
    }

    @Test
    void readsPastMalformedNodes() throws Exception {
        List<String> malformed = List.of(
                "",
                "[",
                "7",
                "{'partitions':{}}",
                "{'partitions':{'1':[0]}}",
                "{'partitions':{'0':[0,0]}}",
                "{'partitions':{'0':['x']}}",
                "{'partitions':{'0':[0]},'topic_id':'short'}");
        for (int i = 0; i < malformed.size(); i++) {
            zooKeeper.put("/brokers/topics/bad" + i, malformed.get(i).replace('\'', '"'));
        }
        zooKeeper.put("/brokers/topics/old", "{\"version\":1,\"partitions\":{\"0\":[0]}}");
        zooKeeper.put("/brokers/topics/old/partitions/0/state", "{\"leader\":0}");
        zooKeeper.put("/latest_producer_id_block", "{}");

        ClusterSnapshot snapshot = load();
        assertThat(snapshot.topics())
                .hasSize(malformed.size() + 1)
                .filteredOn(topic -> topic.assignment() != null)
                .extracting(StoredTopic::assignment)
                .containsExactly(new TopicAssignment(Uuid.ZERO_UUID, List.of(List.of(0))));
        assertThat(snapshot.states().get(new TopicPartition("old", 0)).state()).isNull();
        assertThat(snapshot.nextProducerId()).isEqualTo(ClusterSnapshot.UNREADABLE);
    }
}
