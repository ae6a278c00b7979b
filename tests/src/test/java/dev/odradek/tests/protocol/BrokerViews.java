package dev.odradek.tests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.MetadataResponse;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What each running broker believes. A client asks any one of them, so a test waits until all have the news. */
public record BrokerViews(Cluster cluster) {
    /** Waits until each knows which brokers run, and passes {@code check} on the partitions, named as topic-0. */
    public void await(Consumer<Map<String, MetadataResponse.Partition>> check) {
        List<Server> running =
                cluster.brokers().stream().filter(Server::isRunning).toList();
        for (Server broker : running) {
            Patience.await("the metadata of broker " + broker.id()).untilAsserted(() -> {
                try (Wire wire = new Wire(broker)) {
                    MetadataResponse view = wire.call(new MetadataRequest().topics(null));
                    assertThat(view.brokers()).hasSameSizeAs(running);
                    Map<String, MetadataResponse.Partition> partitions = new TreeMap<>();
                    view.topics()
                            .forEach(topic -> topic.partitions()
                                    .forEach(it -> partitions.put(topic.name() + "-" + it.partitionIndex(), it)));
                    check.accept(partitions);
                }
            });
        }
    }

    public void awaitReplicas(String partition, Integer... replicas) {
        await(partitions -> assertThat(partitions)
                .hasEntrySatisfying(
                        partition, it -> assertThat(it.replicaNodes()).containsExactly(replicas)));
    }

    /** Every replica is in sync, so no move is copying anything. */
    public void awaitInSync(String... someOfThePartitions) {
        await(partitions -> {
            assertThat(partitions).containsKeys(someOfThePartitions);
            assertThat(partitions.values())
                    .allSatisfy(it -> assertThat(it.isrNodes()).hasSameSizeAs(it.replicaNodes()));
        });
    }
}
