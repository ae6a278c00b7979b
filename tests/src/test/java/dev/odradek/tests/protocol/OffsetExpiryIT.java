package dev.odradek.tests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.ConsumerGroupListing;
import org.junit.jupiter.api.Test;

/** The shortest offsets.retention.minutes is a minute, so these commits use the times that old requests can carry. */
class OffsetExpiryIT {
    @Test
    void groupsVanishWithTheirLastOffset() throws IOException {
        try (Cluster cluster = Cluster.of(1)
                        .with("offsets.retention.minutes", 60)
                        .with("offsets.retention.check.interval.ms", 100)
                        .start();
                Wire wire = new Wire(cluster.broker(0))) {
            cluster.clients().createTopic("t", 1);
            cluster.clients()
                    .admin(admin -> admin.describeConsumerGroups(List.of("makes-the-offsets-topic"))
                            .all());
            commit(wire, "recent", 1, Duration.ofMinutes(50));
            commit(wire, "old", 1, Duration.ofMinutes(70));
            commit(wire, "with-its-own-retention", 2, Duration.ZERO);

            Patience.await("the sweep").untilAsserted(() -> {
                Collection<ConsumerGroupListing> groups = cluster.clients()
                        .admin(admin -> admin.listConsumerGroups().all());
                assertThat(groups).extracting(ConsumerGroupListing::groupId).containsExactly("recent");
            });
        }
    }

    /** Version 1 carries the age, and version 2 the retention. */
    private static void commit(Wire wire, String group, int version, Duration age) {
        var partition =
                new OffsetCommitRequest.Partition().commitTimestamp(System.currentTimeMillis() - age.toMillis());
        var request = new OffsetCommitRequest()
                .groupId(group)
                .retentionTimeMs(200)
                .topics(List.of(new OffsetCommitRequest.Topic().name("t").partitions(List.of(partition))));
        Patience.await("a commit of " + group)
                .until(() -> wire.call(request, version)
                                .topics()
                                .get(0)
                                .partitions()
                                .get(0)
                                .errorCode()
                        == ErrorCode.NONE);
    }
}
