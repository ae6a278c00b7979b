package dev.odradek.tests.tools;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The load tools on a real cluster. With the figures masked, they print what Apache's print for the same arguments. */
class LoadToolsIT {
    private final Cluster cluster = Cluster.shared();
    private final String brokers = cluster.bootstrapServers();

    private static String runLikeApaches(String script, String apacheClass, String arguments) {
        List<String> words = List.of(arguments.split(" ", -1));
        var theirs = ApacheKafka.V3
                .tool(
                        "org.apache.kafka.tools." + apacheClass,
                        List.of(arguments.replace("load-", "peer-").split(" ", -1)))
                .start();
        String ours = CHECKOUT.script(script, words).run().assertSucceeded().stdout();
        assertThat(shape(ours))
                .isEqualTo(shape(theirs.awaitExit().assertSucceeded().stdout().replace("peer-", "load-")));
        return ours;
    }

    /** A slow machine adds lines of progress, and the sample after a tab has as many decimals as it needs. */
    private static String shape(String output) {
        return output.replaceAll("(?m)^.*max latency\\.\n", "")
                .replaceAll("\t[\\d.]+", "\tsample")
                .replaceAll("(?<![.\\d])\\d+", "N")
                .replaceAll("\\d", "d");
    }

    @Test
    void theConsumerReadsWhatTheProducerWrote() {
        cluster.clients().createTopic("load-rate", 2);
        cluster.clients().createTopic("peer-rate", 2);

        assertThat(runLikeApaches(
                        "kafka-producer-perf-test.sh",
                        "ProducerPerformance",
                        "--topic load-rate --num-records 1024 --record-size 1024 --throughput 5000"
                                + " --producer-props acks=all bootstrap.servers=" + brokers))
                .contains("1024 records sent");
        assertThat(runLikeApaches(
                        "kafka-consumer-perf-test.sh",
                        "ConsumerPerformance",
                        "--topic load-rate --messages 1024 --timeout 60000 --bootstrap-server " + brokers))
                .containsPattern(", 1\\.0000, [\\d.]+, 1024, ");
    }

    @Test
    void theLatencyToolCreatesItsTopic() {
        runLikeApaches("kafka-e2e-latency.sh", "EndToEndLatency", brokers + " load-latency 20 all 100");

        assertThat(cluster.clients().readAll("load-latency")).hasSize(20).allMatch(got -> got.value().length == 100);
    }

    @Test
    void aRecordThatFailsEndsTheRun() {
        cluster.clients().createTopic("load-large", 1);

        CHECKOUT.script("kafka-producer-perf-test.sh", "--bootstrap-server", brokers, "--topic", "load-large")
                .args("--num-records", 5, "--record-size", 2_000_000, "--throughput", -1)
                .run()
                .assertFailedWith("0 of 5", "max.request.size");
    }

    @Test
    void runningOutOfRecordsFailsAfterTheReport() {
        cluster.clients().createTopic("load-empty", 1);

        Outcome outcome = CHECKOUT.script("kafka-consumer-perf-test.sh", "--bootstrap-server", brokers)
                .args("--topic", "load-empty", "--messages", 5, "--timeout", 200, "--print-metrics")
                .run();

        outcome.assertFailedWith("0 of 5", "--timeout");
        assertThat(outcome.stdout()).contains("fetch.nMsg.sec", "Metric Name", "records-consumed-total");
    }
}
