package dev.odradek.server.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsResponse.Config;
import dev.odradek.protocol.message.DescribeConfigsResponse.Resource;
import dev.odradek.protocol.message.DescribeConfigsResponse.Synonym;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.api.group.GroupBroker;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DescribeConfigsHandlerTest {
    private static final int TOPIC = 2;
    private static final int BROKER = 4;

    @AutoClose
    private static ZkClient zk;

    private static DescribeConfigsHandler handler;

    @BeforeAll
    static void startWithOneTopic() throws Exception {
        TestZooKeeper zooKeeper = new TestZooKeeper();
        BrokerConfig config = zooKeeper.config(
                "log.dirs", "/data",
                "log.retention.hours", "2",
                "min.insync.replicas", "2",
                "ssl.key.password", "secret");
        config.apply(Map.of("background.threads", "4", "ssl.keystore.password", "encoded", "typo", "x"), Map.of());
        zk = TestZooKeeper.connect(config);
        zooKeeper.put("/config/topics/orders", "{\"version\":1,\"config\":{\"min.insync.replicas\":\"3\"}}");
        MetadataCache metadata = new MetadataCache();
        metadata.update(new UpdateMetadataRequest()
                .topicStates(List.of(new UpdateMetadataRequest.Topic()
                        .topicName("orders")
                        .partitionStates(List.of(new UpdateMetadataRequest.Partition())))));
        handler = new DescribeConfigsHandler(config, 1001, metadata, new ConfigStore(zk), Runnable::run);
    }

    @Test
    void givesEachValueItsSourceAndSynonyms() {
        List<Config> configs = describe(TOPIC, "orders", "min.insync.replicas", "retention.ms", "segment.bytes")
                .configs();

        assertThat(configs)
                .extracting(Config::name, Config::value, Config::configSource, Config::configType)
                .containsExactly(
                        tuple("retention.ms", "7200000", 4, 5),
                        tuple("segment.bytes", "1073741824", 5, 3),
                        tuple("min.insync.replicas", "3", 1, 3));
        assertThat(configs.get(2).synonyms())
                .extracting(Synonym::value, Synonym::source)
                .containsExactly(tuple("3", 1), tuple("2", 4), tuple("1", 5));
    }

    @Test
    void describesEveryTopicKeyWithAValueThatCanBeWrittenBack() {
        Map<String, String> values = new HashMap<>();
        describe(TOPIC, "orders").configs().forEach(config -> values.put(config.name(), config.value()));

        assertThat(values).hasSize(36).containsEntry("cleanup.policy", "delete");
        BrokerConfig.validateTopicOverrides(values);
    }

    @Test
    void saysInTheDocumentationThatAKeyHasNoEffect() {
        assertThat(describe(TOPIC, "orders", "local.retention.ms")
                        .configs()
                        .get(0)
                        .documentation())
                .endsWith("Has no effect: there is no tiered storage.");
    }

    @Test
    void describesThisBrokerWithoutForeignKeys() {
        assertThat(describe(BROKER, "1001").configs())
                .extracting(Config::name, Config::value)
                .contains(
                        tuple("broker.id", "1001"),
                        tuple("broker.rack", null),
                        tuple("inter.broker.protocol.version", "3.9-IV0"))
                .doesNotContain(tuple("ssl.key.password", "secret"));
    }

    @Test
    void showsWhatKafkaLeftInZooKeeperWithoutItsSecrets() {
        assertThat(describe(BROKER, "").configs())
                .extracting(Config::name, Config::value, Config::isSensitive)
                .containsExactly(
                        tuple("background.threads", "4", false),
                        tuple("ssl.keystore.password", null, true),
                        tuple("typo", null, true));
    }

    @Test
    void refusesWhatItCannotDescribe() {
        assertThat(describe(TOPIC, "absent").errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(describe(TOPIC, "../orders").errorCode()).isEqualTo(ErrorCode.INVALID_TOPIC_EXCEPTION);
        assertThat(describe(BROKER, "7").errorCode()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(describe(99, "orders").errorCode()).isEqualTo(ErrorCode.INVALID_REQUEST);
    }

    private static Resource describe(int type, String name, String... keys) {
        DescribeConfigsRequest request = new DescribeConfigsRequest()
                .includeSynonyms(true)
                .includeDocumentation(true)
                .resources(List.of(new DescribeConfigsRequest.Resource()
                        .resourceType(type)
                        .resourceName(name)
                        .configurationKeys(List.of(keys))));
        return handler.handle(request, GroupBroker.context(0)).join().results().get(0);
    }
}
