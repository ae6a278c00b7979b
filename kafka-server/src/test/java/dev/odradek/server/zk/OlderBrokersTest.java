package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.Uuid;
import dev.odradek.server.Broker;
import dev.odradek.server.support.StartupException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OlderBrokersTest {
    private static final String WITHOUT_ID = "{\"version\":2,\"partitions\":{\"0\":[1]}}";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private void registerApache(int version) throws Exception {
        zooKeeper.put("/brokers/ids/1", "{\"version\":" + version + ",\"endpoints\":[\"PLAINTEXT://127.0.0.1:1\"]}");
    }

    @Test
    void anOldRegistrationStopsTheStart(@TempDir Path data) throws Exception {
        registerApache(4);

        assertThatThrownBy(() ->
                        Broker.start(zooKeeper.config("broker.id", "0", "log.dirs", data.toString()), fatal -> {}))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("Broker 1", "Set inter.broker.protocol.version to 2.8");
        assertThat(data.resolve("meta.properties")).doesNotExist();
    }

    @Test
    void topicsWithoutIdsCountOnlyIfApacheRunsAndHasGivenNoneAnId() throws Exception {
        zooKeeper.put("/brokers/topics/old", WITHOUT_ID);
        assertThat(OlderBrokers.objection(zk)).isEmpty();

        registerApache(5);
        assertThat(OlderBrokers.objection(zk).orElseThrow()).contains("older than 2.8");

        zooKeeper.put("/brokers/topics/new", WITHOUT_ID.replace("}}", "},\"topic_id\":\"" + Uuid.randomUuid() + "\"}"));
        assertThat(OlderBrokers.objection(zk)).isEmpty();
    }
}
