package dev.odradek.server.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicationThrottleTest {
    private static final int BATCH_BYTES = 20_000;
    private static final int RATE = 1_000_000;

    @ParameterizedTest
    @CsvSource({"leader, 0, 0:0, 0:1", "follower, 1, *, 0:0"})
    void onlyAListedReplicaThatIsOutOfSyncIsHeldToTheRate(
            String side, int broker, String listed, String someOther, @TempDir Path root) throws Exception {
        String rateKey = side + ".replication.throttled.rate";
        try (TwoBrokers cluster = new TwoBrokers(root)) {
            cluster.set(broker, rateKey, 1);
            cluster.createTopic("held", Map.of(side + ".replication.throttled.replicas", listed));
            cluster.createTopic("free", Map.of(side + ".replication.throttled.replicas", someOther));
            cluster.send("held", 5, BATCH_BYTES);
            long inSyncBytes = cluster.sizeAt(0, "held");
            assertThat(cluster.sizeAt(1, "held")).isEqualTo(inSyncBytes);

            cluster.stopFollower();
            cluster.send("held", 75, BATCH_BYTES);
            cluster.send("free", 20, BATCH_BYTES);
            cluster.start(1);
            cluster.awaitBothInSync("free");
            cluster.send("free", 5, BATCH_BYTES);
            assertThat(cluster.sizeAt(1, "free")).isEqualTo(cluster.sizeAt(0, "free"));
            assertThat(cluster.sizeAt(1, "held"))
                    .as("one batch goes on credit")
                    .isLessThan(inSyncBytes + 2 * BATCH_BYTES);

            long startedNs = System.nanoTime();
            cluster.set(broker, rateKey, RATE);
            cluster.awaitBothInSync("held");
            // A slow machine only raises the allowance. The extra is the credit, and the last portions.
            double allowedBytes = RATE * ((double) (System.nanoTime() - startedNs) / 1e9 + 0.3);
            assertThat((double) (cluster.sizeAt(1, "held") - inSyncBytes)).isBetween(75.0 * BATCH_BYTES, allowedBytes);
        }
    }
}
