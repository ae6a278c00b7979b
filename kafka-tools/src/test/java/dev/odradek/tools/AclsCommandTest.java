package dev.odradek.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.embedded.EmbeddedKafka;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a command line here, BROKER and ZOOKEEPER stand for the option that leads to each. */
class AclsCommandTest {
    private static EmbeddedKafka kafka;

    @BeforeAll
    static void start() {
        kafka = EmbeddedKafka.brokers(1)
                .with("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer")
                .with("super.users", "User:ANONYMOUS")
                .start();
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    @Test
    void addsAndListsARoleInKafkasWords() {
        String acls = """
                VERB ACLs for resource `ResourcePattern(resourceType=TOPIC, name=t, patternType=LITERAL)`:\s
                 \t(principal=User:reader, host=*, operation=READ, permissionType=ALLOW)
                \t(principal=User:reader, host=*, operation=DESCRIBE, permissionType=ALLOW)\s

                VERB ACLs for resource `ResourcePattern(resourceType=GROUP, name=g, patternType=LITERAL)`:\s
                 \t(principal=User:reader, host=*, operation=READ, permissionType=ALLOW)\s

                """;

        assertThat(out("BROKER --add --allow-principal User:reader --consumer --topic t --group g"))
                .isEqualTo(acls.replace("VERB", "Adding"));
        assertThat(out("ZOOKEEPER --list --principal User:reader"))
                .isEqualTo("ACLs for principal `User:reader`\n" + acls.replace("VERB", "Current"));
    }

    @Test
    void aProducersRoleGoesAsItCame() {
        String role =
                " --allow-principal User:writer --producer --idempotent --topic w- --transactional-id w- --resource-pattern-type prefixed";
        out("ZOOKEEPER --add" + role);

        assertThat(out("BROKER --list --principal User:writer")
                        .replaceAll("(?s).*?(resourceType|operation)=(\\w+)", "$2 "))
                .startsWith("TOPIC WRITE CREATE DESCRIBE CLUSTER IDEMPOTENT_WRITE TRANSACTIONAL_ID WRITE DESCRIBE ,");
        assertThat(out("BROKER --remove --force" + role)).isEmpty();
        assertThat(out("BROKER --list --principal User:writer --json")).isEqualTo("[]\n");
    }

    @Test
    void removesOnlyOnAYes() {
        out("BROKER --add --deny-principal User:eve --deny-host 10.0.0.1 --operation alterconfigs --topic asked");

        assertThat(answering("n\n", "BROKER --remove --topic asked").out())
                .isEqualTo(
                        "Are you sure you want to delete all ACLs for resource filter `ResourcePattern(resourceType=TOPIC, name=asked, patternType=LITERAL)`? (y/n)\n");
        assertThat(answering("", "BROKER --remove --topic asked").err()).contains("Add --force");
        assertThat(run("BROKER --remove --force --topic asked --deny-principal User:eve")
                        .err())
                .contains("Nothing was removed");
        assertThat(out("BROKER --list --topic asked --json")).isEqualTo("""
                [{"resourceType":"TOPIC","name":"asked","patternType":"LITERAL","principal":"User:eve",\
                "host":"10.0.0.1","operation":"ALTER_CONFIGS","permissionType":"DENY"}]
                """);

        answering("Y\r\n", "ZOOKEEPER --remove --topic asked");
        assertThat(out("BROKER --list --topic asked")).isEmpty();
    }

    @Test
    void writesToAChrootThatNoBrokerHasSeen() {
        out("ZOOKEEPER/fresh --add --allow-principal User:broker --operation ClusterAction --cluster");

        assertThat(out("ZOOKEEPER/fresh --list")).contains("name=kafka-cluster", "operation=CLUSTER_ACTION");
        assertThat(run("ZOOKEEPER/misspelt --list").err()).contains("holds no cluster");
    }

    @Test
    void warnsOfWhatWouldNeverMatch() {
        Outcome outcome =
                run("BROKER --add --deny-principal user:eve --deny-host ::1 --deny-host 10.0.0.0/8 --topic logs*");

        assertThat(outcome.exitCode()).isZero();
        assertThat(outcome.err())
                .hasLineCount(4)
                .contains("prefixed", "starts with User:", "0:0:0:0:0:0:0:1", "not a name or a range");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--topic a | exactly one of --add",
                "--add --topic a | --allow-principal or --deny-principal",
                "--add --allow-principal User:a | Name a resource",
                "--add --allow-principal a --topic a | Write it as User:a",
                "--add --allow-principal User:a --topic a --operation Reed | none of All, Read",
                "--add --allow-principal User:a --group a --operation Write | A Group has no operation Write",
                "--add --allow-principal User:a --topic a --consumer | needs --topic and --group",
                "--add --deny-principal User:a --topic a --producer | Leave out --operation",
                "--add --allow-principal User:a --topic a --resource-pattern-type match | literal or prefixed",
                "--remove --force --topic a --operation Read | Say whom this is about",
                "--remove --force --topic a --allow-host 10.0.0.1 | needs --allow-principal",
                "--remove --force --topic a --principal User:a | only goes with --list",
                "--list --authorizer x.Acls | no authorizer but its own",
                "--list --authorizer-properties zookeeper.conect=a:1 | takes zookeeper.connect=",
                "ZOOKEEPER --authorizer-properties zookeeper.set.acl=true --list | no identity",
                "ZOOKEEPER --zk-tls-config-file /no/such/file --list | /no/such/file",
                "BROKER ZOOKEEPER --list | Leave out --bootstrap-server",
                "BROKER --add --allow-principal User:a --group a/b | slash"
            })
    void aMistakeIsOneLineOnStderr(String line, String part) {
        Outcome outcome = run(line);

        assertThat(outcome.exitCode()).isOne();
        assertThat(outcome.err()).hasLineCount(1).contains(part);
        assertThat(outcome.out()).isEmpty();
    }

    private static Outcome answering(String typed, String line) {
        InputStream real = System.in;
        System.setIn(new ByteArrayInputStream(typed.getBytes(UTF_8)));
        try {
            return run(line);
        } finally {
            System.setIn(real);
        }
    }

    private static String out(String line) {
        return run(line).cleanOut();
    }

    private static Outcome run(String line) {
        return Outcome.of(
                new AclsCommand(),
                kafka,
                line.replace("ZOOKEEPER", "--authorizer-properties zookeeper.connect=" + kafka.zooKeeperConnect()));
    }
}
