package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.metadata.DeletedTopic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.zookeeper.Op;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ZooKeeperLimitsTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private final Session session = zk.session();

    @Test
    void aRequestIsSentUpToTheLastByteThatFitsAndRefusedBeyond() {
        String path = session.paths().brokerSequence();
        // The request's header, the operation's, the path's length, the data's, the version and the end mark.
        int room = Session.MAX_REQUEST_BYTES - path.length() - (8 + 9 + 4 + 4 + 4 + 9);

        session.multi(List.of(Op.setData(path, new byte[room], -1)));

        assertThatThrownBy(() -> session.multi(List.of(Op.setData(path, new byte[room + 1], -1))))
                .isInstanceOfSatisfying(
                        ZkException.class,
                        refusal -> assertThat(refusal.isOutage()).isFalse())
                .hasMessageContaining(path);
        assertThat(session.read(path).stat().getDataLength()).isEqualTo(room);
    }

    @Test
    void longNamesAreReadInPartsAndStopShortOfAListThatKafkaCannotRead() throws Exception {
        ConfigStore configs = new ConfigStore(zk);
        List<ConfigEntity> users = IntStream.range(100, 300)
                .mapToObj(n -> ConfigEntity.user(n + "u".repeat(29_993)))
                .toList();
        int fitting = ChildLists.MAX_BYTES / 30_000;
        Map<String, String> quota = Map.of("producer_byte_rate", "1");
        users.subList(0, fitting).forEach(user -> configs.update(user, any -> quota));

        assertThatThrownBy(() -> configs.update(users.get(fitting), any -> quota))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("/config/users would exceed");
        assertThat(configs.readAll(ConfigEntity.Type.USER)).hasSize(fitting);

        configs.update(users.get(0), any -> Map.of());
        configs.update(users.get(fitting), any -> quota);
    }

    @Test
    void theOldestTombstonesOfABrokerThatNeverReturnsMakeRoom() throws Exception {
        zooKeeper.put("/controller_epoch", "0");
        ControllerTerm term = new ControllerTerm(0, 0);
        List<DeletedTopic> deleted = IntStream.rangeClosed(0, Tombstones.MAX_KEPT)
                .mapToObj(n -> new DeletedTopic("t" + n, new Uuid(1, n)))
                .toList();
        for (List<DeletedTopic> batch : List.of(
                deleted.subList(0, 1),
                deleted.subList(1, Tombstones.MAX_KEPT),
                deleted.subList(Tombstones.MAX_KEPT, deleted.size()))) {
            ClusterWriter.commit(
                    zk,
                    term,
                    batch.stream()
                            .<ZkWrite>map(topic -> new ZkWrite.LeaveTombstone(7, topic))
                            .toList());
        }

        assertThat(new Tombstones(zk, 7).deleted())
                .hasSizeBetween(Tombstones.MAX_KEPT / 2, Tombstones.MAX_KEPT)
                .contains(deleted.get(Tombstones.MAX_KEPT))
                .doesNotContain(deleted.get(0));
    }

    @Test
    void anUpdateThatLosesEveryRaceGivesUp() {
        AtomicInteger attempts = new AtomicInteger();

        assertThatThrownBy(() -> ZkClient.untilWon(() -> attempts.incrementAndGet() < 0))
                .isInstanceOf(ZkException.class)
                .hasMessageContaining(attempts + " times");
    }
}
