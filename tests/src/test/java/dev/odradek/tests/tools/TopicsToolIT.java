package dev.odradek.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.RunningProgram;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopicsToolIT {
    private final Cluster cluster = Cluster.shared();

    @Test
    void createsGrowsAndDescribesAsApachesToolDoes() {
        assertThat(output("--create --topic described --replica-assignment 0:1,1:2 --config retention.ms=86400000"
                        + " --config segment.bytes=1048576 --config max.message.bytes=5000"))
                .isEqualTo("Created topic described.\n");
        assertThat(output("--alter --topic described --partitions 3 --replica-assignment 0:1,1:2,2:0"))
                .isEmpty();
        Patience.await("the third partition")
                .untilAsserted(() -> assertThat(output("--describe --topic described"))
                        .contains("Partition: 2\tLeader: 2\tReplicas: 2,0\t", "retention.ms=86400000"));

        Outcome apache = ApacheKafka.V3
                .tool("org.apache.kafka.tools.TopicCommand", "--describe", "--topic", "described")
                .args("--bootstrap-server", cluster.bootstrapServers())
                .run();
        assertThat(output("--describe --topic described"))
                .isEqualTo(apache.assertSucceeded().stdout());
    }

    @Test
    void findsTheBrokersThroughZooKeeper() {
        cluster.clients().createTopic("found-through-zookeeper", 1);

        Outcome listing = Installation.CHECKOUT
                .script(
                        "kafka-topics",
                        "-list",
                        "-zookeeper",
                        cluster.zooKeepers().connectString())
                .run();

        assertThat(listing.assertSucceeded().stdout().lines())
                .contains("found-through-zookeeper")
                .isSorted();
        assertThat(listing.stderr()).isEmpty();
    }

    @Test
    void deletesOnlyTheTopicWhoseNameWasTyped() {
        cluster.clients().createTopic("doomed.one", 1);
        cluster.clients().createTopic("doomed-one", 1);

        assertThat(output("--delete --topic doomed.one")).isEmpty();

        Patience.await("the deletion")
                .untilAsserted(
                        () -> assertThat(output("--list --topic doomed.*")).isEqualTo("doomed-one\n"));
    }

    @Test
    void explainsARefusalInOneLine() {
        cluster.clients().createTopic("existing", 1);

        topics("--create --topic existing").assertFailedWith("already exists");
        topics("--create --topic wide --replication-factor 4").assertFailedWith("4", "3");
        topics("--create --topic odd --config log.retention.hours=1").assertFailedWith("retention.ms");
        topics("--describe --topic exsiting").assertFailedWith("does not exist", "Did you mean existing?");
        assertThat(output("--create --topic existing --if-not-exists")).isEmpty();
        assertThat(output("--delete --topic absent --if-exists")).isEmpty();
    }

    @Test
    void warnsOfASettingWithoutEffect() {
        Outcome creation = topics("--create --topic preallocated --config preallocate=true");

        assertThat(creation.assertSucceeded().stderr()).contains("preallocate=true", "no effect");
    }

    @Test
    void saysWhenNobodyAnswers() {
        String nowhere = "127.0.0.1:" + Ports.free();
        try (RunningProgram noBroker = Installation.CHECKOUT
                        .script("kafka-topics.sh", "--list", "--bootstrap-server", nowhere)
                        .start();
                RunningProgram noZooKeeper = Installation.CHECKOUT
                        .script("kafka-topics.sh", "--list", "--zookeeper", nowhere)
                        .start()) {
            noBroker.awaitExit().assertFailedWith("No broker answers", nowhere);
            noZooKeeper.awaitExit().assertFailedWith("ZooKeeper", nowhere);
        }
    }

    private String output(String arguments) {
        return topics(arguments).assertSucceeded().stdout();
    }

    private Outcome topics(String arguments) {
        return Installation.CHECKOUT
                .script(
                        "kafka-topics.sh",
                        "--bootstrap-server",
                        cluster.bootstrapServers(),
                        List.of(arguments.split(" ")))
                .run();
    }
}
