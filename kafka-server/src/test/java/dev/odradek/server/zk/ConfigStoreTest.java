package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.TopicKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.Op;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConfigStoreTest {
    private static final ConfigEntity APP = ConfigEntity.client("app");

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private final ConfigStore store = new ConfigStore(zk);
    private final List<ConfigEntity> heard = new CopyOnWriteArrayList<>();

    @Test
    void writesKafkasNodeAndNoticeAndTellsItsOwnListenersBeforeItReturns() throws Exception {
        ConfigEntity entity = ConfigEntity.userClient("CN=a b/c*", null);
        store.watch(heard::add);

        store.update(entity, set("producer_byte_rate", "1"));

        assertThat(heard).containsExactly(entity);
        assertThat(zooKeeper.get("/config/users/CN%3Da%20b%2Fc%2A/clients/<default>"))
                .isEqualTo("{\"version\":1,\"config\":{\"producer_byte_rate\":\"1\"}}");
        assertThat(zooKeeper.get("/config/changes/config_change_0000000000"))
                .isEqualTo("{\"version\":2,\"entity_path\":\"users/CN%3Da%20b%2Fc%2A/clients/<default>\"}");
        assertThat(store.readAll(ConfigEntity.Type.USER)).containsOnlyKeys(entity);
    }

    @Test
    void everyNameStaysTextAndApartFromTheDefault() {
        List<ConfigEntity> clients = new ArrayList<>(List.of(ConfigEntity.client(null)));
        List.of("<default>", ".", "..", "a/clients/b", "50%+1", "\u0001\ud83d\ude00")
                .forEach(name -> clients.add(ConfigEntity.client(name)));

        clients.forEach(client -> store.update(client, set("k", "\"" + client.name())));

        assertThat(store.readAll(ConfigEntity.Type.CLIENT))
                .containsOnlyKeys(clients)
                .allSatisfy((client, values) -> assertThat(values).containsEntry("k", "\"" + client.name()));
    }

    @Test
    void decidesAgainWhenSomeoneElseWritesFirst() {
        AtomicInteger tries = new AtomicInteger();

        store.update(APP, values -> {
            if (tries.incrementAndGet() == 1) {
                store.update(APP, set("theirs", "1"));
            }
            return set("ours", "2").apply(values);
        });

        assertThat(store.read(APP)).isEqualTo(Map.of("theirs", "1", "ours", "2"));
    }

    @Test
    void aTopicThatIsDeletedMeanwhileGetsNoNode() throws Exception {
        zooKeeper.put("/brokers/topics/a", "{}");

        assertThatThrownBy(() -> store.update(ConfigEntity.topic("a"), values -> {
                    zk.session().call(session -> {
                        session.delete(zk.session().paths().topic("a"), -1);
                        return values;
                    });
                    return values;
                }))
                .hasMessage("Topic 'a' does not exist.");

        assertThat(zooKeeper.list("/config/topics")).isEmpty();
        assertThat(zooKeeper.list("/config/changes")).isEmpty();
    }

    @Test
    void refusesMoreThanZooKeeperTakesAndKeepsWhatItHad() {
        store.update(APP, set("k", "v"));

        assertThatThrownBy(() -> store.update(APP, set("k", "v".repeat(2 << 20))))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("the limit is");
        assertThat(store.read(APP)).isEqualTo(Map.of("k", "v"));
    }

    @Test
    void anEmptiedUserLosesItsNodeUnlessItHasClients() throws Exception {
        store.update(ConfigEntity.userClient("parent", "app"), set("k", "v"));
        for (String user : List.of("parent", "single")) {
            store.update(ConfigEntity.user(user), set("k", "v"));
            store.update(ConfigEntity.user(user), values -> Map.of());
        }

        assertThat(zooKeeper.list("/config/users")).containsExactly("parent");
    }

    @Test
    void reportsNewNoticesOfBothVersionsPastMalformedNodesAndFailingListeners() throws Exception {
        zooKeeper.put("/config/topics/a", "{\"version\":1,\"config\":{\"retention.ms\":\"5\"}}");
        zooKeeper.put("/config/topics/broken", "{\"config\":[");
        notice(0, "{\"version\":2,\"entity_path\":\"topics/earlier\"}");
        store.watch(entity -> {
            throw new IllegalStateException("a bug");
        });
        store.watch(heard::add);

        notice(1, "{\"version\":2,\"entity_path\":\"brokers/<default>\"}");
        notice(2, "nonsense");
        notice(3, "{\"version\":2,\"entity_path\":\"planets/mars\"}");
        notice(4, "{\"version\":1,\"entity_type\":\"topics\",\"entity_name\":\"b\"}");

        eventually(() -> assertThat(heard).containsExactly(ConfigEntity.brokerDefaults(), ConfigEntity.topic("b")));
        assertThat(store.readTopics(List.of("a", "broken", "absent")))
                .isEqualTo(Map.of("a", Map.of("retention.ms", "5"), "broken", Map.of(), "absent", Map.of()));
    }

    @Test
    void reportsEverythingWhenNoticesWerePurgedUnread() throws Exception {
        store.update(APP, set("k", "v"));
        store.read(APP);
        store.watch(heard::add);

        ZkPaths paths = zk.session().paths();
        ConfigEntity address = ConfigEntity.ip("127.0.0.9");

        zk.session()
                .multi(List.of(
                        Op.delete(paths.config(APP), -1),
                        Session.create(paths.config(address), TopicZnodes.encodeConfig(Map.of("k", "v"))),
                        ConfigNotices.announce(paths, APP),
                        ConfigNotices.announce(paths, address),
                        Op.delete(paths.configChanges() + "/config_change_0000000001", -1)));

        eventually(() -> assertThat(heard).containsExactlyInAnyOrder(APP, address));
    }

    @Test
    void purgesTheOldestNoticesBeyondTheBound() {
        Session session = zk.session();
        session.multi(Collections.nCopies(ConfigNotices.MAX_KEPT / 2, ConfigNotices.announce(session.paths(), APP)));
        session.multi(Collections.nCopies(ConfigNotices.MAX_KEPT / 2, ConfigNotices.announce(session.paths(), APP)));
        store.watch(heard::add);

        store.update(APP, set("k", "v"));

        eventually(() -> assertThat(zooKeeper.list("/config/changes"))
                .hasSize(ConfigNotices.MAX_KEPT)
                .doesNotContain("config_change_0000000000"));
        assertThat(heard).containsExactly(APP);
    }

    @Test
    void aBrokerTakesItsOwnOverTheDefaultsOverItsFileAndSkipsWhatIsUnusable() throws Exception {
        zooKeeper.put("/config/brokers/<default>", """
                {"version":1,"config":{"log.retention.ms":"2","num.io.threads":"2"}}""");
        zooKeeper.put("/config/brokers/7", """
                {"version":1,"config":{"num.io.threads":"3","log.retention.ms":"soon","num.partitions":"9"}}""");
        BrokerConfig config = zooKeeper.config("log.retention.hours", "1", "num.io.threads", "1");

        ConfigStore followed = StoredBrokerSettings.follow(zk, config, 7);

        assertThat(config.get(BrokerKeys.NUM_IO_THREADS)).isEqualTo(3);
        assertThat(config.get(BrokerKeys.NUM_PARTITIONS)).isEqualTo(1);
        assertThat(config.topicSettings(Map.of()).get(TopicKeys.RETENTION_MS)).isEqualTo(2);

        followed.update(ConfigEntity.brokerDefaults(), values -> Map.of());
        assertThat(config.topicSettings(Map.of()).get(TopicKeys.RETENTION_MS)).isEqualTo(3_600_000);
    }

    private static UnaryOperator<Map<String, String>> set(String key, String value) {
        return values -> {
            values.put(key, value);
            return values;
        };
    }

    private void notice(int sequence, String json) throws Exception {
        zooKeeper.put("/config/changes/config_change_%010d".formatted(sequence), json);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(assertion);
    }
}
