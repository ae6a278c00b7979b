package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.server.Broker;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.zk.ZkClient;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Keys;
import dev.odradek.tests.harness.Monitored;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import dev.odradek.tests.protocol.Wire;
import dev.odradek.tools.ConfigsCommand;
import dev.odradek.tools.ConsumerGroupsCommand;
import dev.odradek.tools.ZooKeeperSecurityMigrationCommand;
import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One broker that reaches ZooKeeper by SASL over TLS, locks its znodes, and has a secret wherever one can be. */
class ZooKeeperSecurityIT {
    /** Every secret has this in it. */
    private static final String MARK = "s3cr3t";

    private static final String PASSWORD = MARK + "-zk";
    private static final String CHROOT = "/locked";
    private static final ACL OWNER = new ACL(ZooDefs.Perms.ALL, new Id("x509", "CN=broker,O=Tests"));
    private static final int METRICS_PORT = Ports.free();
    private static final int PORT = Ports.free();
    private static final Clients CLIENTS = new Clients("127.0.0.1:" + PORT);

    @TempDir
    static Path folder;

    private static SecureZooKeeper zooKeeper;
    private static RunningProgram broker;

    @BeforeAll
    static void start() {
        zooKeeper = new SecureZooKeeper(folder);
        zooKeeper.restart(PASSWORD);
        Map<String, String> settings = brokerSettings(0, CHROOT);
        settings.put("listeners", "PLAINTEXT://" + CLIENTS.bootstrapServers());
        settings.put("metrics.http.listener", "127.0.0.1:" + METRICS_PORT);
        settings.put("config.providers", "env");
        settings.put("config.providers.env.class", "org.apache.kafka.common.config.provider.EnvVarConfigProvider");
        settings.put("password.encoder.secret", "${env:ENCODER}");
        settings.put("listener.name.unused.plain.sasl.jaas.config", "Module required password=\"" + MARK + "\";");
        settings.put("ssl.keystore.pasword", MARK + "-misspelt");
        broker = brokerProgram(settings, PASSWORD)
                .env("ENCODER", MARK + "-encoder")
                .args("--override", "password.encoder.old.secret=" + MARK + "-old")
                .start();
        broker.awaitOutput("Broker 0 started");
    }

    @AfterAll
    static void stop() {
        if (broker != null) {
            broker.close();
        }
        zooKeeper.close();
    }

    private static Map<String, String> brokerSettings(int id, String chroot) {
        Map<String, String> settings = SecureZooKeeper.clientSettings();
        settings.put("broker.id", String.valueOf(id));
        settings.put("listeners", "PLAINTEXT://127.0.0.1:0");
        settings.put("ssl.key.password", MARK + "-key");
        settings.put("log.dirs", folder.resolve("data-" + id).toString());
        settings.put("zookeeper.connect", zooKeeper.address() + chroot);
        settings.put("zookeeper.session.timeout.ms", "4000");
        settings.put("zookeeper.connection.timeout.ms", "30000");
        settings.put("zookeeper.set.acl", "true");
        settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
        settings.put("super.users", "User:ANONYMOUS");
        return settings;
    }

    private static Program brokerProgram(Map<String, String> settings, String password) {
        Path file = Folders.writeSettings(folder.resolve(settings.get("broker.id") + ".properties"), settings);
        Program program = Jvm.QUICK.applyTo(CHECKOUT.script("kafka-server-start.sh", file));
        return zooKeeper.loggedIn(program.env("LOG_DIR", folder), password);
    }

    /** Takes alternating keys and values. */
    private static void connect(String chroot, String... changes) {
        Map<String, String> settings = brokerSettings(9, chroot);
        for (int i = 0; i < changes.length; i += 2) {
            settings.put(changes[i], changes[i + 1]);
        }
        BrokerConfig config = BrokerConfig.of(settings);
        try (ZkClient zk = ZkClient.open(config, Duration.ofMillis(config.zooKeeperConnectionTimeoutMs()))) {
            zk.moveIn();
        }
    }

    /** Awaited, since on a busy machine the handshake that finds the cause may run out of time. */
    private static void awaitRefusal(String cause, String key, String value) {
        Patience.await("the cause " + cause)
                .untilAsserted(() -> assertThatThrownBy(
                                () -> connect(CHROOT, key, value, "zookeeper.connection.timeout.ms", "500"))
                        .hasMessageContaining(cause));
    }

    /** All that the tool prints. */
    private static String run(Tool tool, int exitCode, String line) {
        StringWriter output = new StringWriter();
        int actual = tool.run(new PrintWriter(output), new PrintWriter(output), line.split(" "));
        assertThat(actual).as("%s", output).isEqualTo(exitCode);
        return output.toString();
    }

    private static String configs(int exitCode, String line) {
        return run(new ConfigsCommand(), exitCode, "--bootstrap-server " + CLIENTS.bootstrapServers() + " " + line);
    }

    private static String inZooKeeper(Tool tool, int exitCode, String chroot, String line) {
        String where =
                "--zookeeper " + zooKeeper.address() + chroot + " --zk-tls-config-file " + zooKeeper.clientFile();
        return run(tool, exitCode, where + " " + line);
    }

    private static void assertLocked(Map<String, SecureZooKeeper.Node> tree) {
        assertThat(tree).allSatisfy((path, node) -> {
            boolean secret = path.matches("/(config/users|config/brokers|delegation_token).*");
            List<ACL> forAnyone = node.acl().stream()
                    .filter(acl -> acl.getId().equals(ZooDefs.Ids.ANYONE_ID_UNSAFE))
                    .toList();
            if (path.equals("/consumers")) {
                assertThat(node.acl()).isEqualTo(ZooDefs.Ids.OPEN_ACL_UNSAFE);
            } else {
                assertThat(node.acl()).as(path).contains(OWNER);
                assertThat(forAnyone).as(path).isEqualTo(secret ? List.of() : ZooDefs.Ids.READ_ACL_UNSAFE);
            }
        });
    }

    @Test
    void everyZnodeOfAUsedClusterIsLocked() throws Exception {
        CLIENTS.createTopic(new NewTopic("moved", Map.of(0, List.of(0))));
        configs(0, "--alter --broker-defaults --add-config log.retention.ms=1000000");
        configs(0, "--alter --user alice --client app --add-config producer_byte_rate=1000");
        inZooKeeper(new ConfigsCommand(), 0, CHROOT, "--alter --user bob --add-config SCRAM-SHA-256=[password=b]");
        AclBinding grant = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, "moved", PatternType.LITERAL),
                new AccessControlEntry("User:bob", "*", AclOperation.READ, AclPermissionType.ALLOW));
        CLIENTS.admin(admin -> admin.createAcls(List.of(grant)).all());
        Map<String, String> withScram = brokerSettings(1, CHROOT);
        withScram.put("listeners", "PLAINTEXT://127.0.0.1:0,SASL_PLAINTEXT://127.0.0.1:0");
        withScram.put("sasl.enabled.mechanisms", "SCRAM-SHA-256");
        try (Broker second = Broker.start(BrokerConfig.of(withScram), reason -> {})) {
            second.when(view -> view.brokers().size() == 2, Patience.LIMIT.toMillis())
                    .join();
            CLIENTS.awaitBrokerCount(2);
            CLIENTS.admin(admin -> admin.alterPartitionReassignments(Map.of(
                            new TopicPartition("moved", 0), Optional.of(new NewPartitionReassignment(List.of(0, 1)))))
                    .all());
            Patience.await("the move")
                    .until(() -> CLIENTS.partitions("moved").get(0).isr().size() == 2);

            Map<String, SecureZooKeeper.Node> tree = zooKeeper.walk(CHROOT);

            assertThat(tree)
                    .containsKeys(
                            "/controller",
                            "/brokers/ids/1",
                            "/brokers/topics/moved/partitions/0/state",
                            "/config/brokers/<default>",
                            "/config/users/alice/clients/app",
                            "/config/users/bob",
                            "/config/changes/config_change_0000000000",
                            "/kafka-acl/Topic/moved");
            assertThat(tree.get("/config/users").data())
                    .as("the key of made-up salts")
                    .isNotEmpty();
            assertLocked(tree);
            assertThat(tree.get("/brokers").acl()).contains(new ACL(ZooDefs.Perms.ALL, new Id("sasl", "kafka")));
        }
    }

    @Test
    void anOldConsumersOffsetIsLockedTooAndTheGroupToolShowsIt() throws Exception {
        CLIENTS.createTopic(new NewTopic("old", Map.of(0, List.of(0))));
        var topic = new OffsetCommitRequest.Topic()
                .name("old")
                .partitions(List.of(new OffsetCommitRequest.Partition().committedOffset(42)));
        try (Wire wire = new Wire(PORT, "old")) {
            wire.call(new OffsetCommitRequest().groupId("elders").topics(List.of(topic)), 0);
        }

        assertThat(zooKeeper.walk(CHROOT).get("/consumers/elders/offsets/old/0").acl())
                .contains(OWNER);
        assertThat(inZooKeeper(new ConsumerGroupsCommand(), 0, CHROOT, "--describe --group elders"))
                .containsPattern("elders +old +0 +42 ");
    }

    @Test
    void noSecretShowsAnywhere() throws Exception {
        String key = "listener.name.plaintext.ssl.truststore.password";
        String change = "--alter --broker 0 --add-config " + key + "=" + MARK + "-store";
        StringBuilder seen = new StringBuilder();
        configs(0, "--alter --broker-logger 0 --add-config dev.odradek=TRACE");
        seen.append(configs(0, change));
        seen.append(configs(1, change + ",num.io.threads=many"));
        seen.append(configs(1, change + ",[" + MARK));
        seen.append(configs(1, "--alter --broker-defaults --add-config " + key + "=" + MARK));
        seen.append(configs(1, "--alter --broker 0 --add-config sasl.jaas.config=" + MARK));
        seen.append(configs(0, "--alter --user carol --add-config SCRAM-SHA-256=[password=" + MARK + "]"));
        assertThat(inZooKeeper(new ConfigsCommand(), 1, CHROOT, change)).contains("password.encoder.secret");
        seen.append(inZooKeeper(
                new ConfigsCommand(), 0, CHROOT, change + "2,password.encoder.secret=" + MARK + "-encoder"));
        seen.append(inZooKeeper(new ConfigsCommand(), 0, CHROOT, "--describe --broker 0"));
        assertThat(configs(0, "--describe --broker 0")).contains(key + "=null sensitive=true");
        seen.append(configs(0, "--describe --all --broker 0"));
        ConfigResource self = new ConfigResource(ConfigResource.Type.BROKER, "0");
        CLIENTS.admin(admin -> admin.describeConfigs(List.of(self), new DescribeConfigsOptions().includeSynonyms(true))
                        .all())
                .get(self)
                .entries()
                .forEach(entry -> {
                    seen.append(entry.value());
                    entry.synonyms().forEach(synonym -> seen.append(synonym.value()));
                });
        configs(0, "--alter --broker-logger 0 --delete-config dev.odradek");
        zooKeeper.walk(CHROOT).values().stream()
                .filter(node -> node.data() != null)
                .forEach(node -> seen.append(new String(node.data(), UTF_8)));
        seen.append(new Monitored(METRICS_PORT).scrape()).append(broker.output());

        assertThat(seen)
                .contains("encryptedPassword:", "ZooKeeper sets")
                .doesNotContain(MARK, key + " was not encoded");
    }

    @Test
    void theMigrationLocksAnOpenTreeAndOpensItAgain() throws Exception {
        connect("/migrated", "zookeeper.set.acl", "false");

        inZooKeeper(new ZooKeeperSecurityMigrationCommand(), 0, "/migrated", "--zookeeper.acl secure");
        assertLocked(zooKeeper.walk("/migrated"));
        assertThatThrownBy(() -> connect("/migrated", "zookeeper.ssl.keystore.location", "" + Keys.of("alice")))
                .hasMessageContainingAll("NoAuth", "the identity that owns");

        inZooKeeper(new ZooKeeperSecurityMigrationCommand(), 0, "/migrated", "--zookeeper.acl unsecure");
        assertThat(zooKeeper.walk("/migrated").values())
                .hasSizeGreaterThan(10)
                .allMatch(node -> node.acl().equals(ZooDefs.Ids.OPEN_ACL_UNSAFE));
    }

    @Test
    void theServersNameIsCheckedUnlessThatIsTurnedOff() {
        String wrongName = zooKeeper.address().replace("127.0.0.1", "localhost") + CHROOT;

        awaitRefusal("No name matching localhost", "zookeeper.connect", wrongName);
        connect("", "zookeeper.connect", wrongName, "zookeeper.ssl.endpoint.identification.algorithm", "");
    }

    @Test
    void aStartThatCannotBeSecureEndsWithTheCause() {
        awaitRefusal(
                "PKIX",
                "zookeeper.ssl.truststore.location",
                Keys.otherAuthority().toString());
        assertThatThrownBy(() -> connect(CHROOT, "zookeeper.ssl.keystore.location", "/no/such.p12"))
                .hasMessageContaining("/no/such.p12");
        assertThatThrownBy(() -> connect(CHROOT, "zookeeper.ssl.client.enable", "false"))
                .hasMessageContainingAll("zookeeper.set.acl", "no identity");
        brokerProgram(brokerSettings(2, CHROOT), "wrong").run().assertFailedWith("Cannot log in", "refused");
        zooKeeper.program(folder.resolve("none.pem")).run().assertFailedWith("ssl.keyStore", "none.pem");
    }

    @Test
    void theTakeoverCheckLogsInOverTlsAsTheBrokerDoes() {
        Program check = CHECKOUT.script("kafka-takeover-check.sh", folder.resolve("0.properties"))
                .env("ENCODER", MARK + "-encoder");

        assertThat(zooKeeper.loggedIn(check, PASSWORD).run().assertSucceeded().stdout())
                .contains("Broker 0 can be taken over", "ssl.keystore.pasword")
                .doesNotContain(MARK);
    }

    @Test
    void theShellLogsInOverTls() {
        Program shell = CHECKOUT.script("zookeeper-shell.sh", zooKeeper.address() + CHROOT)
                .args("-zk-tls-config-file", zooKeeper.clientFile(), "whoami");

        assertThat(zooKeeper.loggedIn(shell, PASSWORD).run().assertSucceeded().stdout())
                .contains("sasl: kafka", "x509: CN=broker");
    }

    @Test
    void aBrokerOutlastsLoginsThatFailForAWhile() throws Exception {
        zooKeeper.restart("changed by mistake");
        try {
            broker.awaitOutput("Cannot log in to ZooKeeper");
        } finally {
            zooKeeper.restart(PASSWORD);
        }

        Patience.await("the broker's return").ignoreExceptions().until(() -> {
            if (!CLIENTS.admin(admin -> admin.listTopics().names()).contains("afterwards")) {
                CLIENTS.createTopic(new NewTopic("afterwards", Map.of(0, List.of(0))));
            }
            return CLIENTS.partitions("afterwards").get(0).leader().id() == 0;
        });
    }
}
