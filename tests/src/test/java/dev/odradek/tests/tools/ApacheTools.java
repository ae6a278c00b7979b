package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.RunningProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The tools of one release of Apache Kafka, all in one {@link ApacheToolHost}. */
final class ApacheTools implements Toolset, AutoCloseable {
    private final ApacheKafka release;
    private final Path folder;
    private final RunningProgram host;

    ApacheTools(ApacheKafka release, Path folder) {
        this.release = release;
        this.folder = folder;
        host = release.tool(ApacheToolHost.class.getName()).start();
    }

    @Override
    public Outcome run(String script, List<String> arguments) {
        try {
            Path results = Files.createTempDirectory(folder, script);
            String line = results + "\t" + mainClass(script) + "\t" + String.join("\t", arguments) + "\n";
            host.stdin().write(line.getBytes(UTF_8));
            host.stdin().flush();
            Path exitCode = results.resolve("exit");
            Patience.await(line)
                    .pollInterval(Duration.ofMillis(5))
                    .failFast(() -> !host.isAlive())
                    .until(() -> Files.exists(exitCode));
            return new Outcome(
                    Integer.parseInt(Files.readString(exitCode)), results.resolve("out"), results.resolve("err"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String mainClass(String script) {
        String tools = "org.apache.kafka.tools.";
        String formerlyScala = release.equals(ApacheKafka.V3) ? "kafka.admin." : tools;
        return switch (script) {
            case "broker-api-versions" -> formerlyScala + "BrokerApiVersionsCommand";
            case "cluster" -> tools + "ClusterTool";
            case "configs" -> formerlyScala + "ConfigCommand";
            case "consumer-groups" -> tools + "consumer.group.ConsumerGroupCommand";
            case "delegation-tokens" -> tools + "DelegationTokenCommand";
            case "delete-records" -> tools + "DeleteRecordsCommand";
            case "features" -> tools + "FeatureCommand";
            case "get-offsets" -> tools + "GetOffsetShell";
            case "leader-election" -> tools + "LeaderElectionCommand";
            case "log-dirs" -> tools + "LogDirsCommand";
            case "reassign-partitions" -> tools + "reassign.ReassignPartitionsCommand";
            case "topics" -> tools + "TopicCommand";
            case "transactions" -> tools + "TransactionsCommand";
            default -> throw new IllegalArgumentException(script);
        };
    }

    @Override
    public void close() {
        host.close();
    }
}
