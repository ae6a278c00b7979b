package dev.odradek.tests.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.embedded.EmbeddedKafka;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Monitored;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What three brokers in this JVM report over HTTP and JMX. */
class MonitoringIT {
    private static final String TOPICS = "kafka_server_brokertopicmetrics_";
    private static final String REPLICAS = "kafka_server_replicamanager_";
    private static final String CONTROLLER = "kafka_controller_kafkacontroller_";
    private static final String MAX_LAG = "kafka_server_replicafetchermanager_maxlag{clientid=\"Replica\"}";
    private static final String AWKWARD_GROUP = "Zoë's \"group\"\\\n} 1";
    private static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();

    private static List<Monitored> brokers;
    private static EmbeddedKafka kafka;
    private static Clients clients;

    @BeforeAll
    static void start() {
        int port = Ports.freeRange(3);
        brokers = IntStream.range(0, 3).mapToObj(id -> new Monitored(port + id)).toList();
        EmbeddedKafka.Builder plan = EmbeddedKafka.brokers(3);
        IntStream.range(0, 3).forEach(id -> plan.with(id, "metrics.http.listener", "localhost:" + (port + id)));
        kafka = plan.start();
        clients = new Clients(kafka.bootstrapServers());

        // One partition for each broker to lead, so the group's coordinator has to ask for two of the ends.
        create("orders", Map.of(0, List.of(0, 1, 2), 1, List.of(1, 2, 0), 2, List.of(2, 0, 1)), Map.of());
        IntStream.range(0, 3).forEach(partition -> produce("orders", partition, 10));
        try (var consumer = clients.consumer(Map.of("group.id", AWKWARD_GROUP))) {
            consumer.commitSync(Map.of(
                    new TopicPartition("orders", 0), new OffsetAndMetadata(10),
                    new TopicPartition("orders", 1), new OffsetAndMetadata(7),
                    new TopicPartition("orders", 2), new OffsetAndMetadata(1)));
        }
        clients.readAll("orders");
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    private static void create(String topic, Map<Integer, List<Integer>> replicas, Map<String, String> settings) {
        clients.createTopic(new NewTopic(topic, replicas).configs(settings));
    }

    private static void delete(String topic) {
        clients.admin(admin -> admin.deleteTopics(List.of(topic)).all());
        Patience.await("the end of the topic's metrics")
                .until(() -> brokers.stream().noneMatch(it -> it.scrape().contains("topic=\"" + topic + "\"")));
    }

    private static void produce(String topic, int partition, int count) {
        try (var producer = clients.producer(Map.of())) {
            for (int i = 0; i < count; i++) {
                producer.send(new ProducerRecord<>(topic, partition, new byte[] {1}, new byte[100]));
            }
        }
    }

    private static double sum(List<Monitored> over, String series) {
        return over.stream().mapToDouble(broker -> broker.value(series)).sum();
    }

    private static void awaitSum(List<Monitored> over, String series, double expected) {
        Patience.await(series).untilAsserted(() -> assertThat(sum(over, series)).isEqualTo(expected));
    }

    private static void awaitSafeToStop(int id, int status, String text) {
        Patience.await("safe-to-stop").untilAsserted(() -> {
            var answer = brokers.get(id).get("/health/safe-to-stop");
            assertThat(answer.body()).contains(text);
            assertThat(answer.statusCode()).isEqualTo(status);
        });
    }

    private static Set<ObjectName> beans(String pattern) throws JMException {
        return JMX.queryNames(new ObjectName(pattern), null);
    }

    private static void assertBeans(String pattern, List<String> wanted) throws JMException {
        assertThat(beans(pattern)).isNotEmpty();
        for (ObjectName bean : beans(pattern)) {
            String[] attributes = Stream.of(JMX.getMBeanInfo(bean).getAttributes())
                    .map(MBeanAttributeInfo::getName)
                    .toArray(String[]::new);
            assertThat(attributes).containsAll(wanted);
            assertThat(JMX.getAttributes(bean, attributes)).hasSameSizeAs(attributes);
        }
    }

    @Test
    void aTopicsTrafficIsCountedToTheByteAndGoesWithTheTopic() throws JMException {
        String label = "{topic=\"counted\"}";
        Monitored leader = brokers.get(0);
        create("counted", Map.of(0, List.of(0, 1)), Map.of("max.message.bytes", "5000"));
        double copiedBefore = brokers.get(1).value(TOPICS + "replicationbytesin_total");
        produce("counted", 0, 25);
        try (var producer = clients.producer(Map.of("batch.size", 0))) {
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("counted", new byte[6000]))
                            .get())
                    .hasMessageContaining("RecordTooLarge");
        }
        assertThat(clients.readAll("counted")).hasSize(25);

        double stored = leader.value("kafka_log_log_size{topic=\"counted\",partition=\"0\"}");
        assertThat(stored).isGreaterThan(2500);
        assertThat(leader.value(TOPICS + "messagesin_total" + label)).isEqualTo(25);
        assertThat(leader.value(TOPICS + "bytesin_total" + label)).isEqualTo(stored);
        assertThat(leader.value(TOPICS + "bytesout_total" + label)).isGreaterThanOrEqualTo(stored);
        assertThat(leader.value(TOPICS + "bytesrejected_total" + label)).isGreaterThan(6000);
        assertThat(leader.value(TOPICS + "failedproducerequests_total" + label)).isPositive();
        assertThat(brokers.get(1).value(TOPICS + "bytesin_total" + label)).isZero();
        assertThat(brokers.get(1).value(TOPICS + "replicationbytesin_total"))
                .isGreaterThanOrEqualTo(copiedBefore + stored);
        assertThat(leader.value("kafka_network_requestmetrics_totaltimems_count{request=\"Produce\"}"))
                .isPositive();
        String inJmx = "kafka.server:type=BrokerTopicMetrics,name=MessagesInPerSec,topic=counted,*";
        Patience.await("the topic's MBean").until(() -> beans(inJmx).size() == 1);
        assertThat(JMX.getAttribute(beans(inJmx).iterator().next(), "Count")).isEqualTo(25L);

        delete("counted");
        Patience.await("the end of its MBeans")
                .until(() -> beans("kafka.*:topic=counted,*").isEmpty());
    }

    @Test
    void aGroupsLagIsReportedOnceUnderItsEscapedName() {
        String lag =
                "kafka_consumergroup_lag{consumergroup=\"Zoë's \\\"group\\\"\\\\\\n} 1\",topic=\"orders\",partition=";

        Patience.await("the lags")
                .untilAsserted(() -> assertThat(brokers.stream()
                                .flatMap(broker -> broker.scrape().lines())
                                .filter(line -> line.startsWith("kafka_consumergroup_lag")))
                        .containsExactlyInAnyOrder(lag + "\"0\"} 0", lag + "\"1\"} 3", lag + "\"2\"} 9"));
        awaitSum(brokers, "kafka_coordinator_group_groupmetadatamanager_numoffsets", 3);
        awaitSum(brokers, "kafka_coordinator_group_groupmetadatamanager_numgroupsempty", 1);
    }

    @Test
    void aStoppedBrokerShowsInTheGaugesAndMakesItsPeersUnsafeToStop() {
        List<Monitored> survivors = brokers.subList(0, 2);
        create("guarded", Map.of(0, List.of(0, 1, 2)), Map.of("min.insync.replicas", "2"));
        create("lonely", Map.of(0, List.of(2)), Map.of());
        awaitSafeToStop(0, 200, "is safe to stop");
        awaitSafeToStop(2, 503, "lonely-0 would go offline");

        kafka.stopBroker(2);
        awaitSafeToStop(0, 503, "guarded-0 would be below its min ISR of 2");
        awaitSafeToStop(1, 503, "guarded-0 would be below its min ISR of 2");
        awaitSum(survivors, REPLICAS + "underreplicatedpartitions", 5);
        awaitSum(survivors, REPLICAS + "atminisrpartitioncount", 1);
        awaitSum(survivors, CONTROLLER + "activecontrollercount", 1);
        awaitSum(survivors, CONTROLLER + "activebrokercount", 2);
        awaitSum(survivors, CONTROLLER + "offlinepartitionscount", 1);
        assertThat(sum(survivors, REPLICAS + "isrshrinks_total")).isPositive();
        assertThat(survivors).allMatch(broker -> broker.get("/health/ready").statusCode() == 200);
        assertThat(survivors).allMatch(broker -> broker.get("/health/live").statusCode() == 200);

        kafka.restartBroker(2);
        awaitSafeToStop(0, 200, "is safe to stop");
        awaitSum(brokers, REPLICAS + "underreplicatedpartitions", 0);
        awaitSum(brokers, CONTROLLER + "offlinepartitionscount", 0);
        assertThat(sum(survivors, REPLICAS + "isrexpands_total")).isPositive();
        assertThat(sum(brokers, "kafka_controller_controllerstats_leaderelectionrateandtimems_total"))
                .isPositive();
        delete("guarded");
        delete("lonely");
    }

    @Test
    void aThrottledMoveShowsAsLagAndNotAsUnderReplication() {
        throttleBrokerZero(AlterConfigOp.OpType.SET);
        create("moving", Map.of(0, List.of(0)), Map.of("leader.replication.throttled.replicas", "*"));
        // More than two fetches hold.
        produce("moving", 0, 25_000);
        var target = Optional.of(new NewPartitionReassignment(List.of(0, 1)));
        clients.admin(admin -> admin.alterPartitionReassignments(Map.of(new TopicPartition("moving", 0), target))
                .all());

        awaitSum(brokers, REPLICAS + "reassigningpartitions", 1);
        Patience.await("the follower's lag").until(() -> brokers.get(1).value(MAX_LAG) > 0);
        assertThat(sum(brokers, "kafka_cluster_partition_underreplicated{topic=\"moving\",partition=\"0\"}"))
                .isZero();

        throttleBrokerZero(AlterConfigOp.OpType.DELETE);
        awaitSum(brokers, REPLICAS + "reassigningpartitions", 0);
        awaitSum(brokers, MAX_LAG, 0);
        delete("moving");
    }

    private static void throttleBrokerZero(AlterConfigOp.OpType operation) {
        var change = new AlterConfigOp(new ConfigEntry("leader.replication.throttled.rate", "1"), operation);
        clients.admin(admin -> admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.BROKER, "0"), List.of(change)))
                .all());
    }

    /** The file has what Apache Kafka 3.9.2 showed in JMX: a name, and the attributes that go with it. */
    @Test
    void dashboardsFindKafkasNamesAndAttributesOnEveryBroker() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/kafka-mbeans.txt"));
        assertThat(lines).hasSizeGreaterThan(50);
        for (String line : lines) {
            List<String> words = List.of(line.split(" "));
            // A bean of a topic that another test has deleted may go while it is read.
            Patience.await(line)
                    .ignoreException(InstanceNotFoundException.class)
                    .untilAsserted(() -> assertBeans(words.get(0) + ",*", words.subList(1, words.size())));
        }
        Patience.await("each broker's own names")
                .until(() -> beans("kafka.server:type=KafkaServer,name=BrokerState,*")
                                .size()
                        >= 3);
    }

    @Test
    void aTakenPortOrAnAddressWithoutOneStopsTheStartWithItsKey() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (String address : List.of("127.0.0.1:" + taken.getLocalPort(), "localhost")) {
                assertThatThrownBy(() -> EmbeddedKafka.brokers(1)
                                .with("metrics.http.listener", address)
                                .start())
                        .hasMessageContainingAll("metrics.http.listener", address);
            }
        }
    }

    @Tag("other-clients")
    @Test
    void promtoolAcceptsThePage() {
        for (Monitored broker : brokers) {
            String page = broker.scrape();
            assertThat(page).contains("kafka_server_kafkaserver_brokerstate 3");
            new Program("promtool", "promtool", "check", "metrics")
                    .run(page.getBytes(StandardCharsets.UTF_8))
                    .assertSucceeded();
        }
    }
}
