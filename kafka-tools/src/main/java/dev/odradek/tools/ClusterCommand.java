package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.status.ClusterStatus;
import dev.odradek.tools.status.StatusScreen;
import dev.odradek.tools.status.StatusSurvey;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "kafka-cluster", description = "Prints a cluster's id, or its health on one screen.")
public final class ClusterCommand extends Tool {
    private static final String CLUSTER_ID = "cluster-id";
    private static final String STATUS = "status";
    private static final int UNHEALTHY = 2;

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Parameters(arity = "0..1", paramLabel = "ACTION", description = CLUSTER_ID + " or " + STATUS + ".")
    private String action = "";

    @Option(names = "-b", hidden = true)
    private @Nullable String bootstrapServer;

    @Option(
            names = {"--command-config", "--config", "-c"},
            paramLabel = "FILE",
            description = "A properties file for the admin client.")
    private @Nullable Path commandConfig;

    @Option(
            names = "--max-lag",
            paramLabel = "N",
            description = "status: a group more than N records behind is unhealthy.")
    private long maxLag = Long.MAX_VALUE;

    @Option(
            names = "--timeout",
            paramLabel = "MS",
            description = "status: how long to wait for a broker that is silent. Default: 5000.")
    private int timeoutMs = 5_000;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new ClusterCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-cluster.sh cluster-id --bootstrap-server localhost:9092
                kafka-cluster.sh status --bootstrap-server localhost:9092
                kafka-cluster.sh status --bootstrap-server localhost:9092 --max-lag 100000 --json
                """;
    }

    @Override
    protected String helpFooter() {
        return "%nstatus exits with 0 if the cluster is healthy, 2 if it is not, and 1 if it cannot be reached.";
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        checkOptions();
        try (Admin admin = brokers.connect(settings(), Admin::create)) {
            return action.equals(STATUS) ? printStatus(admin) : printId(admin);
        }
    }

    private void checkOptions() {
        if (action.equals("unregister")) {
            throw new ToolException(
                    "unregister is for KRaft clusters. A broker leaves ZooKeeper's register when it stops.");
        }
        requireAction(action, List.of(CLUSTER_ID, STATUS));
        if (action.equals(CLUSTER_ID) && (has("--max-lag") || has("--timeout"))) {
            throw new ToolException("--max-lag and --timeout only go with status.");
        }
        if (maxLag < 0 || timeoutMs < 1) {
            throw new ToolException("--max-lag cannot be negative, and --timeout must be at least 1.");
        }
    }

    private Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(KeyValues.of(commandConfig, List.of()));
        if (bootstrapServer != null) {
            settings.put("bootstrap.servers", bootstrapServer);
        }
        if (action.equals(STATUS)) {
            settings.put("default.api.timeout.ms", timeoutMs);
            // Leaves time to ask another broker after one that is silent.
            settings.put("request.timeout.ms", Math.max(1, timeoutMs / 3));
        }
        return settings;
    }

    private int printId(Admin admin) throws ExecutionException, InterruptedException {
        String id = admin.describeCluster().clusterId().get();
        if (json.isSet()) {
            json.print(out(), Collections.singletonMap("clusterId", id));
        } else {
            out().println(id == null ? "No cluster ID found." : "Cluster ID: " + id);
        }
        return SUCCESS;
    }

    private int printStatus(Admin admin) throws ExecutionException, InterruptedException {
        ClusterStatus status = new StatusSurvey(admin, maxLag).take();
        if (json.isSet()) {
            json.print(out(), status);
        } else {
            StatusScreen.lines(status).forEach(out()::println);
        }
        return status.isHealthy() ? SUCCESS : UNHEALTHY;
    }
}
