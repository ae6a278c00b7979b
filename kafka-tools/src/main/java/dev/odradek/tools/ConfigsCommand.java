package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkClient;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.configs.AdminConfigs;
import dev.odradek.tools.configs.AdminCredentials;
import dev.odradek.tools.configs.Alteration;
import dev.odradek.tools.configs.ConfigAccess;
import dev.odradek.tools.configs.CredentialChange;
import dev.odradek.tools.configs.Description;
import dev.odradek.tools.configs.EntityOptions;
import dev.odradek.tools.configs.Selection;
import dev.odradek.tools.configs.ZooKeeperConfigs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-configs",
        description = "Shows and changes the settings of topics and brokers, log levels, quotas, and users' passwords.")
public final class ConfigsCommand extends Tool {
    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--describe", description = "Print what is set.")
    boolean describe;

    @Option(names = "--all", description = "With --describe, print inherited values too.")
    private boolean all;

    @Option(names = "--alter", description = "Change one entity. If any part is invalid, nothing changes.")
    private boolean alter;

    @Option(names = "--add-config", paramLabel = "KEY=VALUE,KEY=[A,B]", description = "The values to set.")
    private List<String> additions = new ArrayList<>();

    @Option(names = "--add-config-file", paramLabel = "FILE", description = "A properties file of values to set.")
    private @Nullable Path additionsFile;

    @Option(names = "--delete-config", paramLabel = "KEY,...", description = "The keys to inherit again.")
    private List<String> deletions = new ArrayList<>();

    @Mixin
    private final EntityOptions entities = new EntityOptions();

    @Option(names = "--force", description = "Has no effect: this tool never asks.")
    boolean force;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new ConfigsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-configs.sh --bootstrap-server localhost:9092 --describe --topic orders --all
                kafka-configs.sh --bootstrap-server localhost:9092 --alter --topic orders \\
                    --add-config 'retention.ms=86400000,cleanup.policy=[compact,delete]'
                # For every topic that does not set its own:
                kafka-configs.sh --bootstrap-server localhost:9092 --alter --broker-defaults \\
                    --add-config min.insync.replicas=2
                kafka-configs.sh --bootstrap-server localhost:9092 --alter --broker-logger 0 \\
                    --add-config dev.odradek.server.controller=DEBUG
                kafka-configs.sh --bootstrap-server localhost:9092 --alter --client billing \\
                    --add-config producer_byte_rate=1048576
                kafka-configs.sh --bootstrap-server localhost:9092 --alter --user alice \\
                    --add-config 'SCRAM-SHA-256=[iterations=8192,password=PASSWORD]'
                # Straight in ZooKeeper, which works while brokers are down:
                kafka-configs.sh --zookeeper localhost:2181 --alter --broker 0 --delete-config log.cleaner.threads
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        requireOneOf(List.of("--describe", "--alter"));
        allowOnlyWith(List.of("--all", "--json"), "--describe");
        allowOnlyWith(List.of("--add-config", "--add-config-file", "--delete-config"), "--alter");
        Selection selection = entities.selection();
        if (alter && !selection.isOneEntity()) {
            throw new ToolException("--alter needs --entity-name or --entity-default for each --entity-type.");
        }
        Alteration alteration = alter ? Alteration.parse(additionsFile, additions, deletions) : null;
        // Brokers that log in to each other by SCRAM need their credentials before their first start.
        boolean mayComeFirst = alteration != null
                && CredentialChange.in(selection, alteration)
                        .filter(CredentialChange::addsAny)
                        .isPresent();

        // Only a broker knows its loggers, and what is inherited from its file.
        if (has("--zookeeper") && !all && !selection.isLoggers()) {
            if (commandConfig.isGiven()) {
                warn("--command-config has no effect here, since no broker is asked");
            }
            try (ZkClient zk = cluster.connectToZooKeeper(mayComeFirst)) {
                if (mayComeFirst && !zk.holdsCluster()) {
                    warn("no broker has run here yet. The brokers' zookeeper.connect must have this same chroot");
                }
                run(new ZooKeeperConfigs(new ConfigStore(zk)), selection, alteration);
            }
        } else {
            try (Admin admin = cluster.connect(commandConfig.settings(), Admin::create)) {
                run(
                        selection.hasQuotas() ? new AdminCredentials(admin) : new AdminConfigs(admin, cluster, all),
                        selection,
                        alteration);
            }
        }
        return SUCCESS;
    }

    private void run(ConfigAccess access, Selection selection, @Nullable Alteration alteration)
            throws ExecutionException, InterruptedException {
        if (alteration != null) {
            out().println(access.alter(selection, alteration));
            alteration.noEffectWarnings(selection).forEach(warning -> warn("on Odradek brokers, " + warning));
            return;
        }
        List<Description> descriptions = access.describe(selection);
        if (json.isSet()) {
            json.print(out(), descriptions.stream().map(Description::toJson).toList());
        } else {
            descriptions.forEach(description -> description.lines().forEach(out()::println));
        }
    }
}
