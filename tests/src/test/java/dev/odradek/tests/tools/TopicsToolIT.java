package dev.odradek.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopicsToolIT {
    private final Cluster cluster = Cluster.shared();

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
