package dev.odradek.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.embedded.EmbeddedKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ZKUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The group tool on offsets under /consumers. The topic "t" has ten records in each of its five partitions. */
class ZooKeeperGroupsTest {
    private static EmbeddedKafka kafka;
    private static CuratorFramework shell;

    @BeforeAll
    static void start() {
        kafka = EmbeddedKafka.brokers(1).start();
        kafka.createTopic("t", 5);
        Map<String, Object> settings = Map.of("bootstrap.servers", kafka.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int i = 0; i < 50; i++) {
                var unused = producer.send(new ProducerRecord<>("t", i % 5, "key", "value"));
            }
        }
        shell = CuratorFrameworkFactory.newClient(kafka.zooKeeperConnect(), new RetryNTimes(3, 100));
        shell.start();
    }

    @BeforeEach
    void clearZooKeeper() throws Exception {
        for (String group : shell.getChildren().forPath("/consumers")) {
            shell.delete().deletingChildrenIfNeeded().forPath("/consumers/" + group);
        }
    }

    @AfterAll
    static void stop() {
        shell.close();
        kafka.close();
    }

    @Test
    void listsThemBesideTheCoordinatorsGroups() throws Exception {
        put("idle/offsets/t/0", "1");
        put("running/ids/running_host-1", "{}");
        commit("modern", 0, 1);

        assertThat(succeed("ZOOKEEPER --list").out().lines()).contains("modern", "idle", "running");
        assertThat(succeed("BROKER --list").out().lines()).contains("modern").doesNotContain("idle");
        assertThat(succeed("ZOOKEEPER --list --type zookeeper --state").rows())
                .containsExactly("idle ZooKeeper Empty", "running ZooKeeper Stable");
        assertThat(succeed("ZOOKEEPER --list --state stable --type ZooKeeper,classic --json")
                        .out())
                .contains("{\"group\":\"running\",\"type\":\"ZooKeeper\",\"state\":\"Stable\"}")
                .doesNotContain("idle", "modern");
        assertThat(succeed("ZOOKEEPER --describe --group modern").rows()).containsExactly("modern t 0 1 10 9 - - -");
    }

    @Test
    void describesOffsetsWithTheirLagAndNamesWhatIsMalformed() throws Exception {
        put("shown/offsets/t/0", "4\r\n");
        put("shown/owners/t/0", "shown_host-1-0");
        put("shown/offsets/t/1", "four");
        put("shown/offsets/t/2", "-1");
        put("shown/offsets/t/x", "4");
        put("shown/offsets/no topic/0", "4");
        put("shown/offsets/gone/0", "3");

        Outcome outcome = succeed("ZOOKEEPER --describe --group shown");

        assertThat(outcome.rows()).containsExactly("shown gone 0 3 - - - - -", "shown t 0 4 10 6 shown_host-1-0 - -");
        assertThat(outcome.err())
                .contains("/consumers/shown/offsets/t/1, which holds no offset", "/t/2, which holds no offset")
                .contains("/t/x, which names no partition", "/no topic/0, which names no partition");
        assertThat(succeed("ZOOKEEPER --describe --all-groups --json").out())
                .startsWith("[{\"group\":\"shown\",\"type\":\"ZooKeeper\"")
                .contains("\"currentOffset\":4,\"logEndOffset\":10,\"lag\":6");
        assertThat(run("ZOOKEEPER --describe --group shown --members").err()).contains("only in ZooKeeper");
    }

    @Test
    void importsOnlyWhenToldToAndOnlyForwardUnlessAsked() throws Exception {
        for (int partition = 0; partition < 4; partition++) {
            put("moved/offsets/t/" + partition, "5");
        }
        put("moved/offsets/t/4", "11");
        put("moved/offsets/t/5", "1");
        put("moved/offsets/t/6", "");
        commit("moved", 1, 2);
        commit("moved", 2, 5);
        commit("moved", 3, 8);
        Map<String, Long> znodes = lastChanges();
        String command = "ZOOKEEPER --import-offsets --group moved";

        Outcome dryRun = succeed(command);
        assertThat(dryRun.rows())
                .containsExactly(
                        "moved t 0 5 - import",
                        "moved t 1 5 2 import",
                        "moved t 2 5 5 keep: same offset",
                        "moved t 3 5 8 keep: committed offset is ahead",
                        "moved t 4 11 - skip: beyond the end of the log",
                        "moved t 5 1 - skip: no such partition");
        assertThat(dryRun.err()).contains("without --execute", "/consumers/moved/offsets/t/6");
        assertThat(committed("moved")).containsExactly("1=2", "2=5", "3=8");

        succeed(command + " --topic t:1 --execute");
        assertThat(committed("moved")).containsExactly("1=5", "2=5", "3=8");
        succeed(command + " --execute");
        assertThat(committed("moved")).containsExactly("0=5", "1=5", "2=5", "3=8");
        assertThat(succeed(command + " --execute --allow-rewind --json").out())
                .startsWith("{\"executed\":true")
                .contains("\"partition\":3,\"zookeeperOffset\":5,\"committedOffset\":8,\"action\":\"rewind\"");
        assertThat(committed("moved")).containsExactly("0=5", "1=5", "2=5", "3=5");
        assertThat(lastChanges()).isEqualTo(znodes);
    }

    @Test
    void theZnodesOutliveTheirGroupAndTheirTopic() throws Exception {
        kafka.createTopic("doomed", 1);
        put("survivor/offsets/doomed/0", "0");
        commit("survivor", 0, 1);
        Map<String, Long> znodes = lastChanges();

        assertThat(succeed("ZOOKEEPER --delete --group survivor").err()).contains("in ZooKeeper stay as they are");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
            admin.deleteTopics(List.of("doomed")).all().get();
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> shell.checkExists().forPath("/brokers/topics/doomed") == null);

        assertThat(lastChanges()).isEqualTo(znodes);
    }

    @Test
    void refusesAGroupThatIsActiveOnEitherSideAndImportsTheOthers() throws Exception {
        for (String group : List.of("active-new", "active-old", "stopped")) {
            put(group + "/offsets/t/0", "5");
        }
        put("active-old/ids/active-old_host-1", "{}");
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", kafka.bootstrapServers(), "group.id", "active-new", "enable.auto.commit", false);
        try (var member = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            member.subscribe(List.of("t"));
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
                member.poll(Duration.ofMillis(50));
                return !member.assignment().isEmpty();
            });

            Outcome outcome = run("ZOOKEEPER --import-offsets --all-groups --execute");

            assertThat(outcome.exitCode()).isEqualTo(1);
            assertThat(outcome.err()).contains("'active-new' has members", "'active-old' has consumers registered");
        }
        assertThat(committed("stopped")).containsExactly("0=5");
        assertThat(committed("active-new")).isEmpty();
        assertThat(committed("active-old")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BROKER --import-offsets --group billing                        | only goes with --zookeeper
            BROKER --list --type zookeeper                                 | only goes with --zookeeper
            ZOOKEEPER --import-offsets                                     | one of --group, --all-groups
            ZOOKEEPER --import-offsets --group biling                      | Did you mean
            ZOOKEEPER --import-offsets --group ../brokers                  | is not under /consumers
            ZOOKEEPER --import-offsets --group billing --topic t:1         | no offsets to import
            ZOOKEEPER --import-offsets --group billing --dry-run --execute | not both
            ZOOKEEPER --list --allow-rewind                                | only goes with --import-offsets
            """)
    void saysWhatIsWrongWithACommand(String line, String problem) throws Exception {
        put("billing/offsets/t/0", "5");

        Outcome outcome = run(line);

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.err()).contains(problem).hasLineCount(1);
    }

    private static void put(String path, String text) throws Exception {
        shell.create().creatingParentsIfNeeded().forPath("/consumers/" + path, text.getBytes(UTF_8));
    }

    private static Map<String, Long> lastChanges() throws Exception {
        Map<String, Long> zxids = new TreeMap<>();
        for (String path : ZKUtil.listSubTreeBFS(shell.getZookeeperClient().getZooKeeper(), "/consumers")) {
            zxids.put(path, shell.checkExists().forPath(path).getMzxid());
        }
        return zxids;
    }

    private static void commit(String group, int partition, long offset) {
        succeed("BROKER --reset-offsets --execute --group %s --topic t:%d --to-offset %d"
                .formatted(group, partition, offset));
    }

    /** As PARTITION=OFFSET. */
    private static List<String> committed(String group) {
        return run("BROKER --describe --group " + group).rows().stream()
                .map(row -> row.split(" ", 5))
                .map(cells -> cells[2] + "=" + cells[3])
                .toList();
    }

    private static Outcome succeed(String line) {
        Outcome outcome = run(line);
        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        return outcome;
    }

    private static Outcome run(String line) {
        return Outcome.of(new ConsumerGroupsCommand(), kafka, line);
    }
}
