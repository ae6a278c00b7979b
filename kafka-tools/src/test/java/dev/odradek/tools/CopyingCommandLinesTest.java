package dev.odradek.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the mirror maker and replica verification refuse before they reach for a broker. */
class CopyingCommandLinesTest {
    private static final String FILES = "mirror --consumer.config /no/such/file --producer.config p ";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mirror --include a                       | Give --consumer.config FILE",
                "mirror --message.handler com.example.H   | interceptor.classes",
                "mirror --rebalance.listener.args x       | not supported",
                "mirror --abort.on.send.failure maybe     | 'maybe'",
                FILES + "--whitelist *                    | not a regular expression",
                FILES + "--include a --num.streams 0      | from 1 to 64",
                FILES + "--include a                      | /no/such/file",
                "verify --once --time -1                  | would compare nothing",
                "verify --timeout-ms 5                    | only goes with --once",
                "verify --fetch-size 0                    | at least 1"
            })
    void aMistakeIsOneLineOnStderr(String line, String part) {
        String[] words = line.split(" ", 2);
        Tool tool = words[0].equals("mirror") ? new MirrorMakerCommand() : new ReplicaVerificationCommand();
        StringWriter err = new StringWriter();
        assertThat(tool.run(new PrintWriter(new StringWriter()), new PrintWriter(err), words[1].split(" ")))
                .isOne();
        assertThat(err.toString()).hasLineCount(1).startsWith("Error: ").contains(part);
    }
}
