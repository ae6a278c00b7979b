package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.ListenerKeys;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredBrokerSettingsTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    /** The keys that a broker which starts with these settings has for its listener. */
    private Map<String, String> start(String... settings) {
        BrokerConfig config = zooKeeper.config(settings);
        try (ZkClient zk = TestZooKeeper.connect(config)) {
            StoredBrokerSettings.follow(zk, config, 0);
            return config.listenerValues("PLAINTEXT").own();
        }
    }

    @Test
    void aPasswordOutlivesAChangeOfTheSecretButNotItsLoss() {
        BrokerConfig first = zooKeeper.config("password.encoder.secret", "one");
        try (ZkClient zk = TestZooKeeper.connect(first)) {
            Map<String, String> wanted = Map.of("listener.name.plaintext.ssl.key.password", "hunter");
            new ConfigStore(zk)
                    .update(ConfigEntity.broker(0), stored -> first.passwords().encodeNew(stored, wanted));
        }
        Map<String, String> clear = Map.of("ssl.key.password", "hunter");

        assertThatThrownBy(() -> start("password.encoder.secret", "two"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("password.encoder.old.secret", "--delete-config listener.name.plaintext.");
        assertThat(start("password.encoder.secret", "two", "password.encoder.old.secret", "one"))
                .isEqualTo(clear);
        assertThat(start("password.encoder.secret", "two")).isEqualTo(clear);
    }

    private void leftByKafka(Map<String, String> wanted) {
        BrokerConfig kafka = zooKeeper.config("password.encoder.secret", "one");
        try (ZkClient zk = TestZooKeeper.connect(kafka)) {
            new ConfigStore(zk)
                    .update(ConfigEntity.broker(0), stored -> kafka.passwords().encodeNew(stored, wanted));
        }
    }

    @Test
    void securitySettingsThatKafkaLeftCountAsTheyWereAtTheStart() {
        leftByKafka(Map.of(
                "ssl.client.auth", "required",
                "listener.name.plaintext.plain.sasl.jaas.config", "only these users",
                "listener.name.gone.ssl.engine.factory.class", "x.Engines",
                "listeners", "plaintext://127.0.0.1:0"));
        BrokerConfig config = zooKeeper.config(
                "password.encoder.secret", "one", "listener.name.plaintext.plain.sasl.jaas.config", "former users");
        try (ZkClient zk = TestZooKeeper.connect(config)) {
            StoredBrokerSettings.follow(zk, config, 0)
                    .update(ConfigEntity.broker(0), stored -> Map.of("listener.name.plaintext.max.connections", "5"));
        }

        assertThat(config.listenerSettings("PLAINTEXT").get(ListenerKeys.SSL_CLIENT_AUTH))
                .isEqualTo("required");
        assertThat(config.listenerValues("PLAINTEXT").own())
                .isEqualTo(Map.of("plain.sasl.jaas.config", "only these users", "max.connections", "5"));
    }

    @ParameterizedTest
    @CsvSource({
        "listener.name.plaintext.ssl.engine.factory.class, x.Engines, DefaultSslEngineFactory",
        "principal.builder.class, x.Names, DefaultKafkaPrincipalBuilder",
        "listener.name.plaintext.plain.sasl.jaas.config, users, password.encoder.secret",
        "listener.security.protocol.map, PLAINTEXT:SSL, server.properties",
        "listeners, SSL://127.0.0.1:0, server.properties"
    })
    void oneThatCannotTakeEffectStopsTheStart(String key, String value, String cause) {
        leftByKafka(Map.of(key, value));

        assertThatThrownBy(this::start)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(cause, "--delete-config " + key);
    }
}
