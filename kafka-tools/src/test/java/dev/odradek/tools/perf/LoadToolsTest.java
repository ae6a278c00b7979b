package dev.odradek.tools.perf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.tools.ConsumerPerfCommand;
import dev.odradek.tools.EndToEndLatencyCommand;
import dev.odradek.tools.ProducerPerfCommand;
import dev.odradek.tools.cli.Tool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The load tools' arithmetic, and what they decide before they reach for a broker. */
class LoadToolsTest {
    private static final int MB = 1 << 20;

    private final StringWriter printed = new StringWriter();
    private final PrintWriter out = new PrintWriter(printed);

    @Test
    void theProducerReportsEachWindowAndTheWhole() {
        ProducerReport report = new ProducerReport(out, 0);
        for (int i = 1; i <= 100; i++) {
            report.onAcknowledged(MB, i * 99L, i * 100L);
        }
        report.printTotal(20_000);

        assertThat(printed.toString().lines())
                .containsExactly(
                        "50 records sent, 10.0 records/sec (10.00 MB/sec), 25.5 ms avg latency, 50.0 ms max latency.",
                        "50 records sent, 10.0 records/sec (10.00 MB/sec), 75.5 ms avg latency, 100.0 ms max latency.",
                        "100 records sent, 5.000000 records/sec (5.00 MB/sec), 50.50 ms avg latency, 100.00 ms max "
                                + "latency, 50 ms 50th, 95 ms 95th, 99 ms 99th, 100 ms 99.9th.");
    }

    @Test
    void theConsumerKeepsRebalancesOutOfTheFetchTime() {
        ConsumerReport report = new ConsumerReport(out, timeMs -> "t" + timeMs, 0);
        report.onAssigned(1000);
        report.onRecord(4 * MB);
        report.printInterval(2000);
        report.onRevoked(2500);
        report.onAssigned(3000);
        report.onRecord(6 * MB);
        report.printInterval(4000);
        report.printTotal(4000);

        assertThat(printed.toString().lines())
                .containsExactly(
                        "t2000, 0, 4.0000, 2.0000, 1, 0.5000, 1000, 1000, 4.0000, 1.0000",
                        "t4000, 0, 10.0000, 3.0000, 2, 0.5000, 500, 1500, 4.0000, 0.6667",
                        "t0, t4000, 10.0000, 2.5000, 2, 0.5000, 1500, 2500, 4.0000, 0.8000");
    }

    @Test
    void aPayloadFileIsSplitAtPlainTextOrAnyLineEnd(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("payloads"), "a|b\r\n\r\nc\n");

        assertThat(Payloads.read(file, "\\n"))
                .map(value -> new String(value, UTF_8))
                .containsExactly("a|b", "c");
        assertThat(Payloads.read(file, "|")).hasSize(2);
        assertThatThrownBy(() -> Payloads.read(Files.writeString(file, "\n"), "\\n"))
                .hasMessageContaining("no record");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "producer --topic a --num-records 1 --throughput -1                      | exactly one of",
                "producer --topic a --num-records 0 --throughput -1 --record-size 1      | --num-records is 0",
                "producer --topic a --num-records 1 --throughput 0 --record-size 1       | -1 for no limit",
                "producer --topic a --num-records 1 --throughput 1 --record-size -1      | -1 bytes",
                "producer --topic a --num-records 1 --throughput 1 --payload-file absent | Cannot read",
                "producer --topic a --num-records 1 --throughput 1 --payload-monotonic   | where the brokers are",
                "producer --topic a --num-records 1 --throughput 1 --transaction-duration-ms -5 | no transactions",
                "consumer --topic a                                                      | --messages",
                "consumer --topic a/b --messages 1                                       | ASCII letters",
                "consumer --topic a --messages 1 --date-format qq                        | --date-format",
                "latency 127.0.0.1:1 a 10                                                | ACKS",
                "latency 127.0.0.1:1 a 10 0 100                                          | 1 or all",
                "latency 127.0.0.1:1 a ten 1 100                                         | 'ten'"
            })
    void aMistakeIsOneLineOnStderr(String line, String part) {
        String[] words = line.split(" ", 2);
        Tool tool = switch (words[0]) {
            case "producer" -> new ProducerPerfCommand();
            case "consumer" -> new ConsumerPerfCommand();
            default -> new EndToEndLatencyCommand();
        };
        StringWriter err = new StringWriter();

        assertThat(tool.run(out, new PrintWriter(err), words[1].split(" ", -1))).isOne();
        assertThat(err.toString()).hasLineCount(1).startsWith("Error: ").contains(part);
        assertThat(printed.toString()).isEmpty();
    }
}
