package dev.odradek.embedded;

import static dev.odradek.common.acl.AclOperation.ALL;
import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;
import static dev.odradek.common.resource.ResourceType.CLUSTER;
import static dev.odradek.common.resource.ResourceType.GROUP;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static dev.odradek.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DescribeClusterOptions;
import dev.odradek.clients.admin.DescribeConsumerGroupsOptions;
import dev.odradek.clients.admin.DescribeTopicsOptions;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.errors.ClusterAuthorizationException;
import dev.odradek.common.errors.GroupAuthorizationException;
import dev.odradek.common.errors.TopicAuthorizationException;
import dev.odradek.common.errors.TransactionalIdAuthorizationException;
import dev.odradek.common.quota.ClientQuotaFilter;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A denial reaches the application as itself. One that a client retried would end as a TimeoutException, or never. */
class DeniedClientsTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    private static EmbeddedKafka kafka;
    private static Admin admin;

    @BeforeAll
    static void start() throws Exception {
        kafka = EmbeddedKafka.brokers(1)
                .with("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer")
                .with("allow.everyone.if.no.acl.found", true)
                .start();
        admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()));
        Stream.of("hidden", "visible", "open", "revoked").forEach(topic -> kafka.createTopic(topic, 1));
        allow(TOPIC, "visible", DESCRIBE);
        allow(GROUP, "watched", DESCRIBE);
        add(TOPIC, "hidden", ALL, AclPermissionType.DENY);
        add(GROUP, "hidden", ALL, AclPermissionType.DENY);
        add(TRANSACTIONAL_ID, "hidden", ALL, AclPermissionType.DENY);
        allow(CLUSTER, "kafka-cluster", ALL);
        add(CLUSTER, "kafka-cluster", DESCRIBE_CONFIGS, AclPermissionType.DENY);
    }

    @AfterAll
    static void stop() {
        admin.close();
        kafka.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden", "visible"})
    void aProducerNamesTheTopicAndGoesOnWithOthers(String topic) throws Exception {
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            assertDeniesTopic(
                    topic, () -> producer.send(new ProducerRecord<>(topic, "v")).get());
            producer.send(new ProducerRecord<>("open", "v")).get();
        }
    }

    @Test
    void aChangeReachesAnOpenConnectionAtOnce() throws Exception {
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            ProducerRecord<String, String> record = new ProducerRecord<>("revoked", "v");
            producer.send(record).get();

            allow(TOPIC, "revoked", READ);
            assertDeniesTopic("revoked", () -> producer.send(record).get());

            allow(TOPIC, "revoked", WRITE);
            assertThat(producer.send(record).get().offset()).isOne();
        }
    }

    @Test
    void aTransactionNamesWhatWasDeniedAndCanBeAborted() {
        try (KafkaProducer<String, String> producer = producer(Map.of("transactional.id", "hidden"))) {
            assertThatThrownBy(producer::initTransactions)
                    .isInstanceOf(TransactionalIdAuthorizationException.class)
                    .hasMessageContaining("'hidden'");
        }
        try (KafkaProducer<String, String> producer = producer(Map.of("transactional.id", "open"))) {
            producer.initTransactions();
            producer.beginTransaction();
            assertDeniesTopic(
                    "visible",
                    () -> producer.send(new ProducerRecord<>("visible", "v")).get());
            producer.abortTransaction();

            producer.beginTransaction();
            assertDeniesGroup(
                    "watched",
                    () -> producer.sendOffsetsToTransaction(offsetOf("open"), new ConsumerGroupMetadata("watched")));
            producer.abortTransaction();

            producer.beginTransaction();
            assertDeniesTopic(
                    "visible",
                    () -> producer.sendOffsetsToTransaction(offsetOf("visible"), new ConsumerGroupMetadata("open")));
            producer.abortTransaction();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden", "visible"})
    void aConsumerNamesTheTopic(String topic) {
        try (KafkaConsumer<String, String> consumer = consumer("subscriber-of-" + topic)) {
            consumer.subscribe(List.of(topic));
            assertDeniesTopic(topic, () -> consumer.poll(LONG));
        }
        try (KafkaConsumer<String, String> consumer = consumer("open")) {
            assertDeniesTopic(topic, () -> consumer.commitSync(offsetOf(topic)));
            consumer.assign(offsetOf(topic).keySet());
            assertDeniesTopic(topic, () -> consumer.poll(LONG));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden", "watched"})
    void aConsumerNamesTheGroup(String group) {
        try (KafkaConsumer<String, String> consumer = consumer(group)) {
            assertDeniesGroup(group, () -> consumer.commitSync(offsetOf("open")));
            consumer.subscribe(List.of("open"));
            assertDeniesGroup(group, () -> consumer.poll(LONG));
        }
    }

    @Test
    void adminNamesWhatWasDenied() throws Exception {
        TopicPartition hidden = new TopicPartition("hidden", 0);

        assertThat(admin.listTopics().names().get()).contains("visible").doesNotContain("hidden");
        assertDeniesTopic("hidden", admin.describeTopics(List.of("hidden")).allTopicNames()::get);
        assertDeniesTopic(
                "hidden", admin.listOffsets(Map.of(hidden, OffsetSpec.latest())).all()::get);
        assertDeniesTopic("visible", admin.deleteTopics(List.of("visible")).all()::get);
        assertDeniesTopic(
                "visible",
                admin.describeConfigs(List.of(new ConfigResource(ConfigResource.Type.TOPIC, "visible")))
                        .all()::get);
        assertDeniesTopic(
                "visible",
                admin.alterConsumerGroupOffsets("open", offsetOf("visible")).all()::get);
        assertDeniesGroup(
                "watched",
                admin.alterConsumerGroupOffsets("watched", offsetOf("open")).all()::get);
        assertDeniesGroup(
                "hidden", admin.describeConsumerGroups(List.of("hidden")).all()::get);
        assertDeniesGroup(
                "watched", admin.deleteConsumerGroups(List.of("watched")).all()::get);
        assertThatThrownBy(admin.describeClientQuotas(ClientQuotaFilter.all()).entities()::get)
                .hasCauseInstanceOf(ClusterAuthorizationException.class);
    }

    @Test
    void adminTellsWhatTheCallerMayDoIfAsked() throws Exception {
        var topics =
                admin.describeTopics(List.of("visible"), new DescribeTopicsOptions().includeAuthorizedOperations(true));
        var groups = admin.describeConsumerGroups(
                List.of("watched", "unused"), new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true));
        var cluster = admin.describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true));

        assertThat(topics.allTopicNames().get().get("visible").authorizedOperations())
                .containsExactly(DESCRIBE);
        assertThat(groups.all().get().get("watched").authorizedOperations()).containsExactly(DESCRIBE);
        assertThat(groups.all().get().get("unused").authorizedOperations())
                .containsExactlyInAnyOrder(READ, DELETE, DESCRIBE);
        assertThat(cluster.authorizedOperations().get())
                .contains(AclOperation.ALTER)
                .doesNotContain(DESCRIBE_CONFIGS);
        assertThat(admin.describeCluster().authorizedOperations().get()).isNull();
    }

    private static void assertDeniesTopic(String topic, ThrowingCallable call) {
        assertThat(denialOf(call))
                .hasMessageContaining(topic)
                .isInstanceOfSatisfying(
                        TopicAuthorizationException.class,
                        denial -> assertThat(denial.unauthorizedTopics()).containsExactly(topic));
    }

    private static void assertDeniesGroup(String group, ThrowingCallable call) {
        assertThat(denialOf(call))
                .hasMessageContaining(group)
                .isInstanceOfSatisfying(
                        GroupAuthorizationException.class,
                        denial -> assertThat(denial.groupId()).isEqualTo(group));
    }

    private static Throwable denialOf(ThrowingCallable call) {
        Throwable thrown = assertThatThrownBy(call).actual();
        return thrown instanceof ExecutionException ? thrown.getCause() : thrown;
    }

    private static Map<TopicPartition, OffsetAndMetadata> offsetOf(String topic) {
        return Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0));
    }

    private static void allow(ResourceType type, String name, AclOperation operation) throws Exception {
        add(type, name, operation, AclPermissionType.ALLOW);
    }

    private static void add(ResourceType type, String name, AclOperation operation, AclPermissionType permission)
            throws Exception {
        admin.createAcls(List.of(new AclBinding(
                        new ResourcePattern(type, name, PatternType.LITERAL),
                        new AccessControlEntry("User:ANONYMOUS", "*", operation, permission))))
                .all()
                .get();
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", kafka.bootstrapServers());
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static KafkaConsumer<String, String> consumer(String group) {
        return new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers(), "group.id", group, "enable.auto.commit", false),
                new StringDeserializer(),
                new StringDeserializer());
    }
}
