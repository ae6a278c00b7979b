package dev.odradek.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.embedded.EmbeddedKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a command line here, BROKER and ZOOKEEPER stand for the option that leads to each. */
class ConfigsCommandTest {
    private static EmbeddedKafka kafka;

    @BeforeAll
    static void start() {
        kafka = EmbeddedKafka.brokers(1).start();
        kafka.createTopic("untouched", 1);
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    @Test
    void altersAndDescribesATopicInKafkasWords(@TempDir Path folder) throws Exception {
        kafka.createTopic("orders", 1);
        Path file = Files.writeString(folder.resolve("topic.properties"), "segment.ms = 9 \r\n\r\nretention.ms=1\r\n");

        assertThat(out("BROKER --alter --topic orders --add-config-file " + file
                        + " --add-config retention.ms=5,cleanup.policy=[compact,delete]"))
                .isEqualTo("Completed updating config for topic orders.\n");
        out("BROKER --alter --entity-type topics --entity-name orders --delete-config segment.ms");

        assertThat(out("BROKER --describe --topic orders")).isEqualTo("""
                Dynamic configs for topic orders are:
                  cleanup.policy=compact,delete sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:cleanup.policy=compact,delete, \
                DEFAULT_CONFIG:log.cleanup.policy=delete}
                  retention.ms=5 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:retention.ms=5}
                """);
        assertThat(out("ZOOKEEPER --describe --topic orders"))
                .isEqualTo("Configs for topic 'orders' are cleanup.policy=compact,delete,retention.ms=5\n");
        assertThat(out("ZOOKEEPER --describe --topic orders --all"))
                .startsWith("All configs for topic orders are:\n")
                .contains("  segment.ms=604800000 sensitive=false synonyms={}\n");
        assertThat(out("BROKER --describe --topic orders --json"))
                .startsWith("[{\"entity\":{\"topic\":\"orders\"},\"configs\":[{\"name\":\"cleanup.policy\","
                        + "\"value\":\"compact,delete\",\"source\":\"DYNAMIC_TOPIC_CONFIG\"");
    }

    @Test
    void whatIsWrittenToZooKeeperReachesTheRunningBroker() {
        assertThat(out("ZOOKEEPER --alter --broker-defaults --add-config log.cleaner.backoff.ms=7"))
                .isEqualTo("Completed updating config for entity: default brokers.\n");
        out("ZOOKEEPER --alter --broker 0 --add-config num.io.threads=3");
        out("ZOOKEEPER --alter --broker 9 --add-config num.io.threads=9");

        assertThat(out("BROKER --describe --entity-type brokers")).isEqualTo("""
                Dynamic configs for broker 0 are:
                  num.io.threads=3 sensitive=false synonyms={DYNAMIC_BROKER_CONFIG:num.io.threads=3, \
                DEFAULT_CONFIG:num.io.threads=8}
                Default configs for brokers in the cluster are:
                  log.cleaner.backoff.ms=7 sensitive=false synonyms={DYNAMIC_DEFAULT_BROKER_CONFIG:log.cleaner.backoff.ms=7}
                """);
        assertThat(out("ZOOKEEPER --describe --broker 9")).isEqualTo("Configs for brokers '9' are num.io.threads=9\n");
    }

    @Test
    void namesAndDefaultsPairUpWithTheirTypesInOrder() {
        assertThat(out("BROKER --alter --entity-type users --entity-type clients --entity-default --entity-name a/b"
                        + " --add-config producer_byte_rate=1,consumer_byte_rate=2"))
                .isEqualTo("Completed updating default config for users in the cluster.\n");
        out("ZOOKEEPER --alter --user alice --client-defaults --add-config request_percentage=50");
        out("ZOOKEEPER --alter --ip 127.0.0.9 --add-config connection_creation_rate=5");

        assertThat(out("BROKER --describe --entity-type clients --entity-type users"))
                .isEqualTo("""
                Quota configs for the default user-principal, client-id 'a/b' are consumer_byte_rate=2.0, producer_byte_rate=1.0
                Quota configs for user-principal 'alice', the default client-id are request_percentage=50.0
                """);
        assertThat(out("ZOOKEEPER --describe --user-defaults --entity-type clients --json"))
                .startsWith(
                        "[{\"entity\":{\"user\":null,\"client\":\"a/b\"},\"configs\":[{\"name\":\"consumer_byte_rate\"")
                .doesNotContain("alice");
        assertThat(out("ZOOKEEPER --describe --entity-type users")).isEmpty();
        assertThat(out("BROKER --describe --entity-type ips"))
                .isEqualTo("Quota configs for ip '127.0.0.9' are connection_creation_rate=5.0\n");

        out("BROKER --alter --ip 127.0.0.9 --delete-config connection_creation_rate");
        assertThat(out("ZOOKEEPER --describe --entity-type ips")).isEmpty();
    }

    @Test
    void setsShowsAndDeletesCredentialsWithoutEverPrintingOne() {
        out("BROKER --alter --user a/b --add-config SCRAM-SHA-256=[iterations=8192,password=x,y=z]");
        out("ZOOKEEPER --alter --user a/b --add-config SCRAM-SHA-512=[password=x],producer_byte_rate=5");

        assertThat(out("BROKER --describe --user a/b")).isEqualTo("""
                Quota configs for user-principal 'a/b' are producer_byte_rate=5.0
                SCRAM credential configs for user-principal 'a/b' are SCRAM-SHA-256=iterations=8192, SCRAM-SHA-512=iterations=4096
                """);
        out("BROKER --alter --user a/b --delete-config SCRAM-SHA-256");
        assertThat(out("ZOOKEEPER --describe --user a/b"))
                .isEqualTo("Configs for user-principal 'a/b' are SCRAM-SHA-512=iterations=4096,producer_byte_rate=5\n");
        out("ZOOKEEPER --alter --user a/b --delete-config SCRAM-SHA-512,producer_byte_rate");
        assertThat(out("BROKER --describe --user a/b")).isEmpty();
        assertRefused("BROKER --alter --user a/b --delete-config SCRAM-SHA-512", "no SCRAM-SHA-512 credential");
    }

    @Test
    void aCredentialCanBeSetBeforeAnyBrokerHasRun() {
        Outcome outcome = run("ZOOKEEPER/new/cluster --alter --user first --add-config SCRAM-SHA-256=[password=x]");

        assertThat(outcome.exitCode()).isZero();
        assertThat(outcome.err()).contains("no broker has run here yet");
        assertThat(out("ZOOKEEPER/new/cluster --describe --user first")).contains("SCRAM-SHA-256=iterations=4096");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--user u --add-config SCRAM-SHA-256=[iterations=1,password=hunter2]    | 4096 to 16384",
                "--user u --add-config SCRAM-SHA-256=[password=hunter2,iterations=8192] | in that order",
                "--user u --add-config SCRAM-SHA-256=hunter2                            | Write a credential as",
                "--user u --add-config SCRAM-SHA-256=[password=hunter2                  | do not pair up",
                "--user u --add-config SCRAM-SHA-256=password=a,hunter2                 | goes in brackets",
                "--user u --add-config SCRAM-SHA-1=[password=hunter2]                   | SCRAM-SHA-256 or",
                "--user-defaults --add-config SCRAM-SHA-256=[password=hunter2]          | belongs to one user",
                "--user u --add-config SCRAM-SHA-256=[password=hunter2],request_percentage=1 | one kind at a time"
            })
    void aMistakeInACredentialDoesNotShowThePassword(String change, String message) {
        assertRefused("BROKER --alter " + change, message);
        assertThat(run("BROKER --alter " + change).err()).doesNotContain("hunter2");
    }

    @Test
    void warnsOfAKeyThatDoesNothing() {
        kafka.createTopic("idle", 1);

        Outcome outcome = run("BROKER --alter --topic idle --add-config preallocate=true");

        assertThat(outcome.exitCode()).isZero();
        assertThat(outcome.err()).contains("preallocate=true is accepted but has no effect");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--topic untouched --add-config segment.ms=1,retension.ms=1          | Did you mean retention.ms?",
                "--topic untouched --add-config segment.ms=1,retention.ms=1d         | whole number",
                "--topic untouched --add-config segment.ms=1 --delete-config flush.ms | Invalid config(s): flush.ms",
                "--topic untouchd --add-config segment.ms=1                          | Did you mean untouched?",
                "--broker 0 --add-config log.retention.hours=1                       | Set log.retention.ms",
                "--client c --add-config producer_bytes_rate=1                       | Did you mean producer_byte_rate?",
                "--client c --add-config producer_byte_rate=fast                     | not a number"
            })
    void bothWaysRefuseABadChangeWhole(String change, String message) {
        for (String way : new String[] {"BROKER", "ZOOKEEPER"}) {
            assertRefused(way + " --alter " + change, message);
        }

        assertThat(out("BROKER --describe --topic untouched")).isEqualTo("Dynamic configs for topic untouched are:\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BROKER --topic a                                                | exactly one of --describe",
                "BROKER --describe                                               | --topic NAME",
                "BROKER --describe --entity-type topic                           | Did you mean topics?",
                "BROKER --describe --entity-name a                               | needs an --entity-type",
                "BROKER --describe --topic a --broker 0                          | one entity at a time",
                "BROKER --describe --entity-type topics --entity-default         | --broker-defaults",
                "BROKER --describe --entity-type broker-loggers                  | --broker-logger ID",
                "BROKER --describe --broker first                                | not a broker id",
                "BROKER --describe --broker 5                                    | not running; these are: 0",
                "BROKER --describe --topic a --add-config a=b                    | only goes with --alter",
                "BROKER --alter --entity-type topics --add-config a=b            | needs --entity-name",
                "BROKER --alter --topic a                                        | Say what to change",
                "BROKER --alter --topic a --add-config cleanup.policy=compact,delete | goes in brackets",
                "BROKER --alter --topic a --add-config cleanup.policy=[compact   | do not pair up",
                "BROKER --alter --topic a --add-config a=b --delete-config a     | both added and deleted",
                "BROKER --alter --topic a --delete-config a=b                    | without values",
                "BROKER ZOOKEEPER --describe --topic a                           | not both",
                "ZOOKEEPER/elsewhere --alter --client c --add-config producer_byte_rate=1 | holds no cluster"
            })
    void explainsACommandThatCannotWork(String line, String message) {
        assertRefused(line, message);
    }

    private static void assertRefused(String line, String message) {
        Outcome outcome = run(line);
        assertThat(outcome.err()).startsWith("Error: ").contains(message).hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.exitCode()).isOne();
    }

    private static String out(String line) {
        return run(line).cleanOut();
    }

    private static Outcome run(String line) {
        return Outcome.of(new ConfigsCommand(), kafka, line);
    }
}
