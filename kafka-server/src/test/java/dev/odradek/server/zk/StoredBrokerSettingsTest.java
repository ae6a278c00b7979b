package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.server.config.BrokerConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredBrokerSettingsTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    /** The keys that a broker which starts with these settings has for its listener. */
    private Map<String, String> start(String... settings) {
        BrokerConfig config = zooKeeper.config(settings);
        try (ZkClient zk = ZkClient.connect(config)) {
            StoredBrokerSettings.follow(zk, config, 0);
            return config.listenerValues("PLAINTEXT").own();
        }
    }

    @Test
    void aPasswordOutlivesAChangeOfTheSecretButNotItsLoss() {
        BrokerConfig first = zooKeeper.config("password.encoder.secret", "one");
        try (ZkClient zk = ZkClient.connect(first)) {
            Map<String, String> wanted = Map.of("listener.name.plaintext.ssl.key.password", "hunter");
            new ConfigStore(zk)
                    .update(ConfigEntity.broker(0), stored -> first.passwords().encodeNew(stored, wanted));
        }
        Map<String, String> clear = Map.of("ssl.key.password", "hunter");

        assertThat(start("password.encoder.secret", "two")).isEmpty();
        assertThat(start("password.encoder.secret", "two", "password.encoder.old.secret", "one"))
                .isEqualTo(clear);
        assertThat(start("password.encoder.secret", "two")).isEqualTo(clear);
    }
}
