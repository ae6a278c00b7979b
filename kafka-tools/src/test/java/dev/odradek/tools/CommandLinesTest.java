package dev.odradek.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands decide before they reach for a broker. */
class CommandLinesTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({
        "topics --help, --under-min-isr-partitions",
        "producer -help, parse.key=false",
        "consumer -h, key.separator=<TAB>"
    })
    void helpGoesToStdoutAndSucceeds(String line, String part) {
        assertThat(run(line)).isZero();
        assertThat(out.toString()).contains("--bootstrap-server", part);
        assertThat(err.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topics                                                    | exactly one of --create",
                "topics --desc                                             | Did you mean --describe?",
                "topics --list --boostrap-server x:1                       | Did you mean --bootstrap-server?",
                "topics --list \u2013topic a                               | Did you mean --topic?",
                "topics --list                                             | --bootstrap-server localhost:9092",
                "topics -list -bootstrap-server=localhost                  | 'localhost' is not HOST:PORT",
                "topics --list -zookeeper a:1;b:1                          | commas",
                "topics --list --zookeeper a:1 --broker-list b:1           | not both",
                "topics --list --command-config /no/such/file              | no such file",
                "topics --delete                                           | --topic",
                "topics --delete --topic a --partitions 2                  | only goes with --create or --alter",
                "topics --alter --topic a --config retention.ms=1          | cannot change the settings",
                "topics --create --topic a --partitions many               | 'many'",
                "topics --create --topic a --replication-factor 0          | at least 1",
                "topics --create --topic a --config retention.ms           | not KEY=VALUE",
                "topics --create --topic a --replica-assignment 0:0        | twice",
                "topics --create --topic a --replica-assignment 0:1,2      | same number",
                "producer                                                  | --topic",
                "producer --topic a/b                                      | ASCII letters",
                "producer --topic a --property parse.key=yes               | true or false",
                "producer --topic a --broker-list a:1 --compression-codec rar | gzip",
                "consumer --topic a --whitelist b                          | either --topic or --include",
                "consumer --whitelist *                                    | not a regular expression",
                "consumer --topic a --offset 3                             | needs --partition",
                "consumer --topic a --partition 0 --offset first           | earliest or latest",
                "consumer --topic a --partition 0 --group g                | does not go with a group",
                "consumer --topic a --group g --consumer-property group.id=G | contradicts",
                "consumer --topic a --value-deserializer Missing           | no such class",
                "consumer --topic a --formatter x.Fancy                    | not supported",
                "transactions lsit                                         | 'lsit' is not an action",
                "transactions list --topic a                               | does not take --topic",
                "transactions describe                                     | needs --transactional-id",
                "transactions find-hanging --broker-id 0 --partition 1     | needs --topic",
                "transactions abort --topic a --partition 0 --producer-id 1 | either --start-offset",
                "reassign --list --verify                                  | exactly one of --generate",
                "reassign --list --throttle 5                              | only goes with --execute",
                "reassign --execute                                        | --reassignment-json-file",
                "reassign --generate --broker-list 0                       | needs --topics-to-move-json-file",
                "drain --broker localhost:9092                             | takes broker ids",
                "drain --broker 3 --throttle 0                             | at least 1 byte a second",
                "drain --broker 3 --json --execute                         | does not go with --execute",
                "tokens --renew                                            | Name the token with --hmac",
                "tokens --expire --hmac a?b                                | not Base64",
                "tokens --create --renewer-principal bob                   | Write it as User:bob",
                "tokens --create --hmac YQ==                               | only goes with --renew or --expire",
                "tokens --create --owner-principal=U:a --owner-principal=U:b| one owner",
                "delete-records --offset-json-file /no/such/file           | Cannot read /no/such/file"
            })
    void aMistakeIsOneLineOnStderr(String line, String part) {
        assertThat(run(line)).isOne();
        assertThat(err.toString()).hasLineCount(1).startsWith("Error: ").contains(part);
        assertThat(out.toString()).isEmpty();
    }

    private int run(String line) {
        String[] words = line.split(" ", 2);
        Tool tool = switch (words[0]) {
            case "topics" -> new TopicsCommand();
            case "producer" -> new ConsoleProducerCommand();
            case "transactions" -> new TransactionsCommand();
            case "reassign" -> new ReassignPartitionsCommand();
            case "tokens" -> new DelegationTokensCommand();
            case "drain" -> new DrainCommand();
            case "delete-records" -> new DeleteRecordsCommand();
            default -> new ConsoleConsumerCommand();
        };
        return tool.run(
                new PrintWriter(out), new PrintWriter(err), words.length == 1 ? new String[0] : words[1].split(" "));
    }
}
