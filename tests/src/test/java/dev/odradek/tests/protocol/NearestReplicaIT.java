package dev.odradek.tests.protocol;

import static dev.odradek.tests.protocol.Wire.at;
import static dev.odradek.tests.protocol.Wire.batch;
import static dev.odradek.tests.protocol.Wire.fetch;
import static dev.odradek.tests.protocol.Wire.only;
import static dev.odradek.tests.protocol.Wire.produce;
import static dev.odradek.tests.protocol.Wire.valuesIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class NearestReplicaIT {
    private static final String TOPIC = "nearby";

    /** Longer than the test's patience, so that a follower hears of a high watermark at once or not in time. */
    private static final int FOLLOWER_WAIT_MS = 600_000;

    @Test
    void aConsumerIsSentToTheInSyncReplicaInItsRack() throws IOException {
        try (Cluster cluster = Cluster.of(2)
                        .withRacks()
                        .with("replica.fetch.wait.max.ms", FOLLOWER_WAIT_MS)
                        .with("replica.socket.timeout.ms", FOLLOWER_WAIT_MS)
                        .with("replica.lag.time.max.ms", FOLLOWER_WAIT_MS)
                        .start();
                Wire leader = new Wire(cluster.broker(0));
                Wire follower = new Wire(cluster.broker(1))) {
            cluster.clients().createTopic(new NewTopic(TOPIC, Map.of(0, List.of(0, 1))));
            leader.call(produce(TOPIC, -1, batch("a")));

            FetchResponse.Partition sentOn = leader.fetchOne(fetch(TOPIC, at(0)).rackId("rack-1"));
            assertThat(sentOn.preferredReadReplica()).isEqualTo(1);
            assertThat(valuesIn(sentOn)).isEmpty();
            for (String rack : List.of("rack-0", "elsewhere", "")) {
                assertThat(valuesIn(leader.fetchOne(fetch(TOPIC, at(0)).rackId(rack))))
                        .containsExactly("a");
            }

            var poll = follower.send(fetch(TOPIC, at(1)).minBytes(1).maxWaitMs(FOLLOWER_WAIT_MS), 12);
            leader.call(produce(TOPIC, -1, batch("b")));
            assertThat(valuesIn(only(poll.get()))).containsExactly("b");
            assertThat(follower.fetchOne(fetch(TOPIC, at(9))).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
            assertThat(only(follower.call(fetch(TOPIC, at(0)), 10)).errorCode())
                    .isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);

            cluster.broker(1).stop();
            Patience.await("the leader serves that rack itself")
                    .untilAsserted(() -> assertThat(
                                    valuesIn(leader.fetchOne(fetch(TOPIC, at(0)).rackId("rack-1"))))
                            .containsExactly("a", "b"));
        }
    }
}
