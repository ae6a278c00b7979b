package dev.odradek.server.replication;

import static org.awaitility.Awaitility.await;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.AlterConfigOp;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.admin.ReplicaInfo;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.server.Broker;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.zk.TestZooKeeper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** Brokers 0 and 1 in this process, by default with the log directories "a" and "b". Broker 0 leads and stays up. */
final class TwoBrokers implements AutoCloseable {
    private static final long PATIENCE_MS = 60_000;

    final TestZooKeeper zooKeeper;
    final Map<String, Object> clientSettings;
    final Admin admin;
    final KafkaProducer<String, String> producer;
    private final Path root;
    private final List<String> directories;
    private final Broker[] brokers = new Broker[2];

    TwoBrokers(Path root) {
        this(root, new TestZooKeeper());
    }

    TwoBrokers(Path root, TestZooKeeper zooKeeper) {
        this(root, zooKeeper, List.of("a", "b"));
    }

    TwoBrokers(Path root, TestZooKeeper zooKeeper, List<String> directories) {
        this.directories = directories;
        this.zooKeeper = zooKeeper;
        this.root = root;
        start(0);
        start(1);
        ClusterView view = when(0, any -> true);
        clientSettings = Map.of(
                "bootstrap.servers",
                view.brokers().get(0).endpoints().get(0).address().toString());
        admin = Admin.create(clientSettings);
        producer = new KafkaProducer<>(clientSettings, new StringSerializer(), new StringSerializer());
    }

    static ConditionFactory patiently() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMillis(PATIENCE_MS));
    }

    String directory(int broker, String name) {
        return root.resolve(broker + name).toString();
    }

    void start(int id) {
        brokers[id] = Broker.start(
                zooKeeper.config(
                        "broker.id",
                        Integer.toString(id),
                        "log.dirs",
                        String.join(
                                ",",
                                directories.stream()
                                        .map(name -> directory(id, name))
                                        .toList()),
                        "replica.fetch.max.bytes",
                        "10000000"),
                problem -> {
                    throw new AssertionError(problem);
                });
        when(id, view -> view.brokers().containsKey(id));
        when(0, view -> view.brokers().containsKey(id));
    }

    void stopFollower() {
        brokers[1].close();
        when(0, view -> !view.brokers().containsKey(1));
    }

    /** With one partition. Both brokers have their replica when this returns. */
    void createTopic(String name, Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, Map.of(0, List.of(0, 1))).configs(settings)))
                .all()
                .get();
        when(0, view -> view.topics().containsKey(name));
        when(1, view -> view.topics().containsKey(name));
    }

    /** Each record is a batch, and acknowledged by the ISR. */
    void send(String topic, int count, int bytesEach) throws Exception {
        for (int i = 0; i < count; i++) {
            producer.send(new ProducerRecord<>(topic, "x".repeat(bytesEach))).get();
        }
    }

    void set(int broker, String key, long value) throws Exception {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, Long.toString(value)), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(broker)), List.of(change)))
                .all()
                .get();
    }

    long sizeAt(int broker, String topic) throws Exception {
        return admin.describeLogDirs(List.of(broker)).allDescriptions().get().get(broker).values().stream()
                .map(directory -> directory.replicaInfos().get(new TopicPartition(topic, 0)))
                .filter(replica -> replica != null && !replica.isFuture())
                .mapToLong(ReplicaInfo::size)
                .sum();
    }

    void awaitBothInSync(String topic) {
        when(
                0,
                view -> view.partition(new TopicPartition(topic, 0))
                                .state()
                                .isr()
                                .size()
                        == 2);
    }

    ClusterView when(int broker, Predicate<ClusterView> condition) {
        return brokers[broker].when(condition, PATIENCE_MS).join();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        brokers[1].close();
        brokers[0].close();
    }
}
