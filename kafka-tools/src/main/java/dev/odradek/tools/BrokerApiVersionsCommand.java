package dev.odradek.tools;

import static java.util.stream.Collectors.joining;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.Node;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.versions.ApiCatalog;
import dev.odradek.tools.versions.ApiSupport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "kafka-broker-api-versions", description = "Prints the versions of each API that the brokers serve.")
public final class BrokerApiVersionsCommand extends Tool {
    private static final int ANSWER_TIMEOUT_MS = 8_000;

    record Answer(
            int broker,
            String host,
            int port,
            @Nullable String rack,
            List<ApiSupport> apis,
            @Nullable String error) {
        Answer(Node broker, List<ApiSupport> apis, @Nullable String error) {
            this(broker.id(), broker.host(), broker.port(), broker.rack(), apis, error);
        }

        String text() {
            return new Node(broker, host, port, rack) + " -> "
                    + (error != null
                            ? "ERROR: " + error
                            : apis.stream().map(ApiSupport::line).collect(joining(",\n\t", "(\n\t", "\n)")));
        }
    }

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new BrokerApiVersionsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-broker-api-versions.sh --bootstrap-server localhost:9092
                kafka-broker-api-versions.sh --bootstrap-server localhost:9092 --json
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException, IOException {
        ClusterLinks links = brokers.connect(
                commandConfig.settings(),
                given -> new ClusterLinks(new ClientSettings(
                        "adminclient", ClientKeys.tableWith(ClientKeys.DEFAULT_API_TIMEOUT_MS), given)));
        List<Answer> answers;
        try {
            answers = askAll(links);
        } finally {
            links.close();
        }
        if (json.isSet()) {
            json.print(out(), answers);
        } else {
            answers.forEach(answer -> out().println(answer.text()));
        }
        for (Answer answer : answers) {
            if (answer.error != null) {
                throw new ToolException("Broker " + answer.broker + " did not answer: " + answer.error);
            }
        }
        return SUCCESS;
    }

    private static List<Answer> askAll(ClusterLinks links)
            throws ExecutionException, InterruptedException, IOException {
        ClusterLayout cluster = links.loop()
                .retry(
                        "describing the cluster",
                        Deadline.after(links.requestTimeoutMs()),
                        () -> links.lookUp(List.of(), false))
                .get();
        Map<Node, CompletableFuture<ApiVersionsResponse>> offers = new LinkedHashMap<>();
        cluster.brokers().values().forEach(broker -> offers.put(broker, ask(links, broker)));
        ApiCatalog catalog = new ApiCatalog();
        List<Answer> answers = new ArrayList<>();
        for (Map.Entry<Node, CompletableFuture<ApiVersionsResponse>> offer : offers.entrySet()) {
            try {
                answers.add(new Answer(
                        offer.getKey(), catalog.compare(offer.getValue().get()), null));
            } catch (ExecutionException e) {
                answers.add(new Answer(offer.getKey(), List.of(), describe(e)));
            }
        }
        return answers;
    }

    private static CompletableFuture<ApiVersionsResponse> ask(ClusterLinks links, Node broker) {
        return links.loop()
                .retry(
                        "asking for versions",
                        Deadline.after(ANSWER_TIMEOUT_MS),
                        () -> links.link(broker, ClusterLinks.Lane.CONTROL)
                                .call(connection -> connection.send(new ApiVersionsRequest(), 0, ANSWER_TIMEOUT_MS)));
    }
}
