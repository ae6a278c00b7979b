package dev.odradek.tools;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.LogDirDescription;
import dev.odradek.common.Node;
import dev.odradek.config.ValueType;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.Partitions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-log-dirs", description = "Prints the brokers' log directories and their replicas as JSON.")
public final class LogDirsCommand extends Tool {
    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--describe", required = true, description = "The only action.")
    boolean describe;

    @Option(names = "--broker-list", paramLabel = "0,1,...", description = "Broker ids. Default: all live brokers.")
    private String brokerList = "";

    @Option(names = "--topic-list", paramLabel = "TOPIC,...", description = "Default: all topics.")
    private String topicList = "";

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new LogDirsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-log-dirs.sh --bootstrap-server localhost:9092 --describe --topic-list orders --json
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        try (Admin admin = cluster.connect(commandConfig.settings(), Admin::create)) {
            Collection<Node> registered = admin.describeCluster().nodes().get();
            List<Integer> brokers =
                    chosenOf(registered.stream().map(Node::id).sorted().toList());
            cluster.awaitEach(registered.stream()
                    .filter(broker -> brokers.contains(broker.id()))
                    .toList());
            MissingTopic.check(admin, ValueType.readList(topicList));
            progress("Querying brokers for log directories information");
            ObjectNode report =
                    report(admin.describeLogDirs(brokers).allDescriptions().get());
            progress("Received log directory information from brokers "
                    + brokers.stream().map(String::valueOf).collect(Collectors.joining(",")));
            out().println(report);
        }
        return SUCCESS;
    }

    /** The report is JSON anyway, so {@code --json} only leaves out the lines around it. */
    private void progress(String line) {
        if (!json.isSet()) {
            out().println(line);
        }
    }

    private List<Integer> chosenOf(List<Integer> live) {
        List<String> typed = ValueType.readList(brokerList);
        for (String id : typed) {
            if (live.stream().map(String::valueOf).noneMatch(id::equals)) {
                throw new ToolException(
                        "--broker-list names '" + id + "', but the ids of the live brokers are " + live + ".");
            }
        }
        return live.stream()
                .filter(id -> typed.isEmpty() || typed.contains(id.toString()))
                .toList();
    }

    /** The keys are in the order in which Kafka's tool prints them. */
    private ObjectNode report(Map<Integer, Map<String, LogDirDescription>> directoriesByBroker) {
        ObjectNode report = JsonNodeFactory.instance.objectNode();
        ArrayNode brokers = report.putArray("brokers");
        directoriesByBroker.forEach((id, directories) -> {
            ArrayNode listed = brokers.addObject().put("broker", id).putArray("logDirs");
            new TreeMap<>(directories)
                    .forEach((path, directory) ->
                            fill(listed.addObject(), directory).put("logDir", path));
        });
        return report.put("version", 1);
    }

    private ObjectNode fill(ObjectNode entry, LogDirDescription directory) {
        List<String> topics = ValueType.readList(topicList);
        ArrayNode partitions = entry.putArray("partitions");
        directory.replicaInfos().entrySet().stream()
                .filter(replica ->
                        topics.isEmpty() || topics.contains(replica.getKey().topic()))
                .sorted(Map.Entry.comparingByKey(Partitions.ORDER))
                .forEach(replica -> partitions
                        .addObject()
                        .put("partition", replica.getKey().toString())
                        .put("size", replica.getValue().size())
                        .put("offsetLag", replica.getValue().offsetLag())
                        .put("isFuture", replica.getValue().isFuture()));
        Exception error = directory.error();
        return entry.put("error", error == null ? null : describe(error));
    }
}
