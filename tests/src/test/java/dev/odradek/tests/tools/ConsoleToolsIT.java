package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class ConsoleToolsIT {
    private final Cluster cluster = Cluster.shared();

    @Test
    void carriesAnyBytesThereAndBack() {
        Random random = new Random(1);
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (int line = 0; line < 20_000; line++) {
            random.ints(random.nextInt(100), 0, 256)
                    .filter(value -> value != '\n' && value != '\r')
                    .forEach(lines::write);
            lines.write('\n');
        }
        cluster.clients().createTopic("bytes", 1);

        Outcome produced = producer("--topic bytes --compression-codec").run(lines.toByteArray());
        Outcome consumed = consumer("--whitelist bytes,none --from-beginning --max-messages 20000")
                .run();

        assertThat(produced.assertSucceeded().stdout() + produced.stderr()).isEmpty();
        assertThat(consumed.assertSucceeded().stdoutBytes()).isEqualTo(lines.toByteArray());
        assertThat(consumed.stderr()).isEqualTo("Processed a total of 20000 messages\n");
    }

    @Test
    void printsColumnsAsApachesConsumerDoes() {
        cluster.clients().createTopic("columns", 1);
        producer("--topic columns --property parse.headers=true --property parse.key=true --property null.marker=NUL")
                .run("NUL\tskipped\t0\nh:1,n:NUL\tk\tgrüß\r\nNUL\tNUL\tNUL\n")
                .assertSucceeded();
        String options = "--topic columns --partition 0 --offset 1 --max-messages 2 --property print.key=true"
                + " --property print.headers=true --property print.offset=true --property print.partition=true"
                + " --property print.timestamp=true --property key.separator=|";

        Outcome apache = ApacheKafka.V3
                .tool("org.apache.kafka.tools.consumer.ConsoleConsumer", List.of(options.split(" ")))
                .args("--bootstrap-server", cluster.bootstrapServers())
                .run();

        assertThat(consumer(options).run().assertSucceeded().stdout())
                .contains("|Partition:0|Offset:1|h:1,n:null|k|grüß\n", "|NO_HEADERS|null|null\n")
                .isEqualTo(apache.assertSucceeded().stdout());
    }

    @Test
    void failsIfALineIsNotAcknowledgedButSendsTheOthers() {
        cluster.clients().createTopic("oversized", 1);

        Outcome outcome = producer("--topic oversized").run("first\n" + "x".repeat(2_000_000) + "\nthird\n");

        assertThat(outcome.exitCode()).isOne();
        assertThat(outcome.stderr()).contains("line 2 was not acknowledged", "1 of the 3 lines");
        assertThat(values("oversized")).containsExactly("first", "third");
    }

    @Test
    void deliversTheLinesBeforeOneThatItCannotParse() {
        cluster.clients().createTopic("keyless", 1);

        producer("--topic keyless --property parse.key=true")
                .run("k\tv\nnokey\nk\tlater\n")
                .assertFailedWith("line number 2");

        assertThat(values("keyless")).containsExactly("v");
    }

    @Test
    void waitsForAMissingTopicAndThenMissesNothing() {
        try (RunningProgram waiting = consumer("--topic late --max-messages 2").start()) {
            waiting.awaitOutput("Topic 'late' does not exist; waiting");
            Set<String> topics =
                    cluster.clients().admin(admin -> admin.listTopics().names());
            assertThat(topics).doesNotContain("late");

            producer("--topic late").run("one\ntwo\n").assertSucceeded();

            assertThat(waiting.awaitExit().assertSucceeded().stdout()).isEqualTo("one\ntwo\n");
        }
    }

    @Test
    void aGroupResumesAfterTheLastRecordThatWasPrinted() throws IOException {
        cluster.clients().createTopic("resumed", 1);
        String options = "--topic resumed --group resumers --from-beginning";
        try (RunningProgram typing = producer("--topic resumed").start()) {
            typing.stdin().write("a\nb\nc\nstill typing\n".getBytes(UTF_8));
            typing.stdin().flush();

            assertThat(consumer(options + " --max-messages 1").run().stdout()).isEqualTo("a\n");
            try (RunningProgram reading = consumer(options).start()) {
                Outcome stopped =
                        reading.awaitOutput("still typing").signal("TERM").awaitExit();
                assertThat(stopped.stdout()).isEqualTo("b\nc\nstill typing\n");
                assertThat(stopped.stderr()).isEqualTo("Processed a total of 3 messages\n");
            }
            typing.stdin().write("d\n".getBytes(UTF_8));
            typing.stdin().close();
            typing.awaitExit().assertSucceeded();
        }

        assertThat(consumer(options + " --max-messages 1").run().stdout()).isEqualTo("d\n");
    }

    @Test
    void leavesQuietlyWhenItsReaderDoes() {
        cluster.clients().createTopic("piped", 1);
        producer("--topic piped")
                .run(IntStream.range(0, 100_000)
                        .mapToObj(number -> number + "\n")
                        .collect(joining()))
                .assertSucceeded();

        Outcome outcome = new Program("pipeline", "bash", "-o", "pipefail", "-c", "\"$@\" | head -1", "bash")
                .args(Installation.CHECKOUT.home().resolve("bin/kafka-console-consumer"))
                .args("--bootstrap-server", cluster.bootstrapServers(), "--topic", "piped", "--from-beginning")
                .run();

        assertThat(outcome.assertSucceeded().stdout()).isEqualTo("0\n");
        assertThat(outcome.stderr()).hasLineCount(1).startsWith("Processed a total of");
    }

    @Test
    void bothSayWhenTooFewBrokersRunToCreateATopic() {
        try (Cluster lone = Cluster.of(1)
                .with("default.replication.factor", 3)
                .with("offsets.topic.replication.factor", 3)
                .start()) {
            lone.clients().createTopic(new NewTopic("present", 1, (short) 1));
            List<String> brokers = List.of("--bootstrap-server", lone.bootstrapServers());

            Outcome produced = Installation.CHECKOUT
                    .script("kafka-console-producer.sh", brokers, "--topic", "absent")
                    .run("line\n");

            assertThat(produced.stderr()).contains("fewer brokers are running than its replication factor");
            try (RunningProgram waiting = Installation.CHECKOUT
                    .script("kafka-console-consumer.sh", brokers, "--topic", "present")
                    .start()) {
                assertThat(waiting.awaitOutput("has no coordinator").output())
                        .containsOnlyOnce("offsets.topic.replication.factor");
            }
        }
    }

    private List<String> values(String topic) {
        return cluster.clients().readAll(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    private Program producer(String arguments) {
        return Installation.CHECKOUT.script(
                "kafka-console-producer.sh",
                "--broker-list",
                cluster.bootstrapServers(),
                List.of(arguments.split(" ")));
    }

    private Program consumer(String arguments) {
        return Installation.CHECKOUT.script(
                "kafka-console-consumer.sh",
                "--bootstrap-server",
                cluster.bootstrapServers(),
                List.of(arguments.split(" ")));
    }
}
