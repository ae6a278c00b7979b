package dev.odradek.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AccessControlEntryFilter;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.config.AclKeys;
import dev.odradek.server.config.ZooKeeperKeys;
import dev.odradek.tools.acls.AclBackend;
import dev.odradek.tools.acls.AclReport;
import dev.odradek.tools.acls.EntryOptions;
import dev.odradek.tools.acls.NewAcls;
import dev.odradek.tools.acls.ResourceOptions;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-acls", description = "Adds, lists and removes ACLs.")
public final class AclsCommand extends Tool {
    private static final String CONNECT = "zookeeper.connect";
    private static final String SET_ACL = "zookeeper.set.acl";

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(
            names = "--authorizer-properties",
            paramLabel = "KEY=VALUE",
            description = CONNECT + "=HOST:PORT[/CHROOT] works on the znodes, even before any broker runs.")
    List<String> authorizerProperties = new ArrayList<>();

    @Option(names = "--authorizer", paramLabel = "CLASS", description = "Can only be " + AclKeys.ACL_AUTHORIZER + ".")
    String authorizer = AclKeys.ACL_AUTHORIZER;

    @Option(names = "--add", description = "Add ACLs.")
    boolean add;

    @Option(names = "--remove", description = "Remove ACLs. Without a principal, all that the resources have.")
    boolean remove;

    @Option(names = "--list", description = "List the ACLs of the resources, or all.")
    boolean list;

    @Mixin
    private final ResourceOptions resources = new ResourceOptions();

    @Mixin
    private final EntryOptions entries = new EntryOptions();

    @Option(names = "--principal", paramLabel = "User:NAME", description = "List only the ACLs with this principal.")
    List<String> principals = new ArrayList<>();

    @Option(names = "--force", description = "Remove without asking.")
    boolean force;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new AclsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # Let alice write to a topic, and bob read it in any group whose id starts with billing-
                kafka-acls.sh --bootstrap-server localhost:9092 --add --allow-principal User:alice --producer --topic orders
                kafka-acls.sh --bootstrap-server localhost:9092 --add --allow-principal User:bob --operation Read --topic orders
                kafka-acls.sh --bootstrap-server localhost:9092 --add --allow-principal User:bob --operation Read --group billing- --resource-pattern-type prefixed
                # All that applies to a topic, wildcards and prefixes included
                kafka-acls.sh --bootstrap-server localhost:9092 --list --topic orders --resource-pattern-type match
                # Before any broker runs
                kafka-acls.sh --authorizer-properties zookeeper.connect=localhost:2181 --add --allow-principal User:broker --operation ClusterAction --cluster
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException, IOException {
        requireOneOf(List.of("--add", "--remove", "--list"));
        allowOnlyWith(List.of("--principal", "--json"), "--list");
        allowOnlyWith(EntryOptions.NAMES, "--add", "--remove");
        if (add) {
            add();
        } else if (remove) {
            remove();
        } else {
            list();
        }
        return SUCCESS;
    }

    private void add() throws ExecutionException, InterruptedException {
        List<AclBinding> acls = NewAcls.of(entries.entriesFor(resources, this::warn), this::warn);
        try (AclBackend backend = connect()) {
            backend.add(acls);
        }
        AclReport.print(out(), "Adding", acls);
    }

    private void remove() throws ExecutionException, InterruptedException, IOException {
        var wanted = entries.entriesFor(resources, this::warn);
        BufferedReader answers = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (AclBackend backend = connect()) {
            for (var removal : wanted.entrySet()) {
                if ((force || confirms(answers, AclReport.removalQuestion(removal.getKey(), removal.getValue())))
                        && backend.remove(filters(removal.getKey(), removal.getValue()))
                                .isEmpty()) {
                    warn("Nothing was removed from " + removal.getKey()
                            + ". The pattern type, principal, host and operation must all be as --list shows them.");
                }
            }
        }
    }

    private static List<AclBindingFilter> filters(ResourcePatternFilter resource, Set<AccessControlEntry> named) {
        return named.isEmpty()
                ? List.of(new AclBindingFilter(resource, AccessControlEntryFilter.ANY))
                : named.stream()
                        .map(entry -> new AclBindingFilter(resource, entry.toFilter()))
                        .toList();
    }

    private boolean confirms(BufferedReader answers, String question) throws IOException {
        out().println(question);
        out().flush();
        String answer = answers.readLine();
        if (answer == null) {
            throw new ToolException("No answer came on standard input. Add --force to remove without asking.");
        }
        return answer.strip().matches("(?i)y|yes");
    }

    private void list() throws ExecutionException, InterruptedException {
        List<String> only = principals.stream()
                .map(typed -> KafkaPrincipal.parse(typed.strip()).toString())
                .distinct()
                .toList();
        Set<ResourcePatternFilter> named = resources.filters();
        Set<AclBinding> acls = new HashSet<>();
        try (AclBackend backend = connect()) {
            for (ResourcePatternFilter filter : named.isEmpty() ? Set.of(allResources()) : named) {
                acls.addAll(backend.describe(new AclBindingFilter(filter, AccessControlEntryFilter.ANY)));
            }
        }
        acls.removeIf(acl -> !only.isEmpty() && !only.contains(acl.entry().principal()));
        if (json.isSet()) {
            json.print(out(), AclReport.rows(acls));
        } else if (only.isEmpty()) {
            AclReport.print(out(), "Current", acls);
        } else {
            for (String principal : only) {
                out().println("ACLs for principal `" + principal + "`");
                AclReport.print(
                        out(),
                        "Current",
                        acls.stream()
                                .filter(acl -> acl.entry().principal().equals(principal))
                                .toList());
            }
        }
    }

    private ResourcePatternFilter allResources() {
        return new ResourcePatternFilter(
                ResourceType.ANY, null, has("--resource-pattern-type") ? resources.patternType() : PatternType.ANY);
    }

    private AclBackend connect() {
        AclKeys.AUTHORIZER_CLASS_NAME.parse(authorizer);
        if (authorizerProperties.isEmpty()) {
            return new AclBackend.ThroughBroker(cluster.connect(commandConfig.settings(), Admin::create));
        }
        if (has("--bootstrap-server") || has("--zookeeper") || commandConfig.isGiven()) {
            throw new ToolException(
                    "--authorizer-properties works without a broker. Leave out --bootstrap-server, --zookeeper and --command-config.");
        }
        Map<String, String> properties = KeyValues.of(null, authorizerProperties);
        String address = properties.remove(CONNECT);
        boolean mustLock = ZooKeeperKeys.SET_ACL.parse(requireNonNullElse(properties.remove(SET_ACL), "false"));
        if (address == null || !properties.isEmpty()) {
            throw new ToolException(
                    "--authorizer-properties takes " + CONNECT + "=HOST:PORT[/CHROOT], and besides it only " + SET_ACL
                            + ". The keys for TLS go in --zk-tls-config-file.");
        }
        return new AclBackend.InZooKeeper(cluster.connectToZooKeeper(address, add, mustLock));
    }
}
