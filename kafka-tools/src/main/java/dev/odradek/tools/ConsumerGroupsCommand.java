package dev.odradek.tools;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.Admin;
import dev.odradek.server.zk.ZkClient;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.GroupDeletion;
import dev.odradek.tools.groups.GroupList;
import dev.odradek.tools.groups.GroupReport;
import dev.odradek.tools.groups.GroupSurvey;
import dev.odradek.tools.groups.OffsetImport;
import dev.odradek.tools.groups.OffsetReset;
import dev.odradek.tools.groups.ResetTarget;
import dev.odradek.tools.groups.ZooKeeperGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-consumer-groups",
        description = "Lists, describes and deletes groups, and resets or imports their offsets.")
public final class ConsumerGroupsCommand extends Tool {
    private static final String LIST = "--list";
    private static final String DESCRIBE = "--describe";
    private static final String DELETE = "--delete";
    private static final String DELETE_OFFSETS = "--delete-offsets";
    private static final String RESET = "--reset-offsets";
    private static final String IMPORT = "--import-offsets";
    private static final String ZOOKEEPER = "--zookeeper";

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--list", description = "Print the names of groups.")
    private boolean list;

    @Option(names = "--describe", description = "Print the offsets and lag, the members or the state of groups.")
    private boolean describe;

    @Option(names = "--delete", description = "Delete groups that have no members.")
    private boolean delete;

    @Option(names = "--delete-offsets", description = "Delete a group's offsets in topics that it does not read.")
    private boolean deleteOffsets;

    @Option(names = "--reset-offsets", description = "Move the offsets of groups that have no members.")
    private boolean reset;

    @Option(names = "--import-offsets", description = "With --zookeeper, copy offsets from /consumers to coordinators.")
    private boolean importOffsets;

    @Option(names = "--group", paramLabel = "ID", description = "A group to act on; may be repeated.")
    private List<String> groups = new ArrayList<>();

    @Option(names = "--all-groups", description = "Act on every consumer group.")
    private boolean allGroups;

    @Option(names = "--topic", paramLabel = "TOPIC[:0,1,2]", description = "Whose offsets to change; may be repeated.")
    private List<String> topics = new ArrayList<>();

    @Option(names = "--all-topics", description = "Reset or import every offset that the group has.")
    private boolean allTopics;

    @Option(names = "--offsets", description = "Describe offsets and lag, which is the default.")
    private boolean offsets;

    @Option(names = "--members", description = "Describe the members.")
    private boolean members;

    @Option(names = "--verbose", description = "With --members, add their partitions.")
    private boolean verbose;

    @Option(
            names = "--state",
            arity = "0..1",
            paramLabel = "STATE,...",
            description = "Describe the state. With --list, show states or pick groups by them.")
    private @Nullable String states;

    @Option(
            names = "--type",
            arity = "0..1",
            paramLabel = "TYPE,...",
            description = "With --list, show types or pick groups by them.")
    private @Nullable String types;

    @Mixin
    private final ResetTarget target = new ResetTarget();

    @Option(names = "--allow-rewind", description = "Import an offset even if the committed one is ahead of it.")
    private boolean allowRewind;

    @Option(names = "--dry-run", description = "Only print the new offsets, which is the default.")
    private boolean dryRun;

    @Option(names = "--execute", description = "Store the new offsets.")
    private boolean execute;

    @Option(names = "--export", description = "Print the new offsets as CSV, for --from-file.")
    private boolean export;

    @Option(names = "--timeout", paramLabel = "MS", description = "How long each request may take, with retries.")
    private @Nullable Integer timeoutMs;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new ConsumerGroupsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-consumer-groups.sh --bootstrap-server localhost:9092 --list --state
                kafka-consumer-groups.sh --bootstrap-server localhost:9092 --describe --group billing
                # Read the last two hours again:
                kafka-consumer-groups.sh --bootstrap-server localhost:9092 --reset-offsets --group billing \\
                  --all-topics --by-duration PT2H --execute
                # Show the offsets that an old consumer keeps in ZooKeeper, and hand them to its successor:
                kafka-consumer-groups.sh --zookeeper localhost:2181 --describe --group billing
                kafka-consumer-groups.sh --zookeeper localhost:2181 --import-offsets --group billing --execute
                """;
    }

    @Override
    protected String helpFooter() {
        return "%nWith --zookeeper, --list and --describe also cover the groups under /consumers. No znode is changed.";
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        checkOptions();
        Map<String, Object> settings = commandConfig.settings();
        if (timeoutMs != null) {
            settings.put("default.api.timeout.ms", timeoutMs);
        }
        try (Admin admin = brokers.connect(settings, Admin::create);
                ZkClient zk = has(ZOOKEEPER) ? brokers.connectToZooKeeper(false) : null) {
            List<String> problems = act(admin, zk == null ? null : new ZooKeeperGroups(zk, this::warn));
            if (!problems.isEmpty()) {
                throw new ToolException(problems.stream().distinct().collect(Collectors.joining(" ")));
            }
        }
        return SUCCESS;
    }

    /** Returns what went wrong: a problem with one group does not stop the work on the others. */
    private List<String> act(Admin admin, @Nullable ZooKeeperGroups inZooKeeper)
            throws ExecutionException, InterruptedException {
        if (list) {
            new GroupList(admin, out(), json)
                    .print(states, types, inZooKeeper == null ? List.of() : inZooKeeper.listing());
            return List.of();
        }
        if (importOffsets) {
            return importFrom(requireNonNull(inZooKeeper), admin);
        }
        Set<String> groupIds = new TreeSet<>(groups);
        if (allGroups) {
            admin.listConsumerGroups().all().get().forEach(group -> groupIds.add(group.groupId()));
        }
        if (describe) {
            GroupReport report = new GroupReport(admin, out(), json, view());
            return new GroupSurvey(admin, inZooKeeper, report, json.isSet() ? line -> {} : err()::println)
                    .describe(groupIds, allGroups);
        }
        if (inZooKeeper != null) {
            groupIds.stream()
                    .filter(inZooKeeper.ids()::contains)
                    .forEach(id -> warn("the offsets of '" + id + "' in ZooKeeper stay as they are"));
        }
        if (reset) {
            return resetOffsets(admin, groupIds);
        }
        GroupDeletion deletion = new GroupDeletion(admin, out());
        return delete ? deletion.groups(groupIds) : deletion.offsets(groups.get(0), topics);
    }

    private GroupReport.View view() {
        if (members) {
            return verbose ? GroupReport.View.ASSIGNMENTS : GroupReport.View.MEMBERS;
        }
        return states != null ? GroupReport.View.STATE : GroupReport.View.OFFSETS;
    }

    private List<String> importFrom(ZooKeeperGroups inZooKeeper, Admin admin)
            throws ExecutionException, InterruptedException {
        OffsetImport offsetImport = new OffsetImport(admin, inZooKeeper, allowRewind, execute);
        List<String> problems = offsetImport.run(allGroups ? inZooKeeper.ids() : new TreeSet<>(groups), topics);
        warnOfDryRun(problems);
        offsetImport.print(out(), json);
        return problems;
    }

    private void warnOfDryRun(List<String> problems) {
        if (!execute && !dryRun && problems.isEmpty()) {
            warn("nothing is changed without --execute");
        }
    }

    private List<String> resetOffsets(Admin admin, Set<String> groupIds)
            throws ExecutionException, InterruptedException {
        String onlyGroup = groups.size() == 1 ? groups.get(0) : null;
        OffsetReset offsetReset = new OffsetReset(admin, this::warn);
        List<String> problems = offsetReset.plan(groupIds, onlyGroup, topics, target);
        if (execute) {
            offsetReset.execute();
        }
        warnOfDryRun(problems);
        if (export) {
            offsetReset.export(out(), onlyGroup == null);
        } else {
            offsetReset.print(out());
        }
        return problems;
    }

    private void checkOptions() {
        requireOneOf(List.of(LIST, DESCRIBE, DELETE, DELETE_OFFSETS, RESET, IMPORT));
        allowOnlyWith(List.of("--group"), DESCRIBE, DELETE, DELETE_OFFSETS, RESET, IMPORT);
        allowOnlyWith(List.of("--all-groups"), LIST, DESCRIBE, DELETE, RESET, IMPORT);
        allowOnlyWith(List.of("--topic"), DELETE_OFFSETS, RESET, IMPORT);
        allowOnlyWith(List.of("--offsets", "--members", "--verbose"), DESCRIBE);
        allowOnlyWith(List.of("--state"), LIST, DESCRIBE);
        allowOnlyWith(List.of("--json"), LIST, DESCRIBE, IMPORT);
        allowOnlyWith(List.of("--type"), LIST);
        allowOnlyWith(List.of("--export"), RESET);
        allowOnlyWith(List.of("--all-topics", "--dry-run"), RESET, IMPORT);
        allowOnlyWith(List.of("--allow-rewind"), IMPORT);
        allowOnlyWith(List.of(IMPORT), ZOOKEEPER);
        allowOnlyWith(List.of("--execute"), RESET, IMPORT, DELETE_OFFSETS, DELETE);
        allowOnlyWith(ResetTarget.OPTIONS, RESET);
        if (types != null && types.toLowerCase(Locale.ROOT).contains("zookeeper") && !has(ZOOKEEPER)) {
            throw new ToolException("--type zookeeper only goes with --zookeeper.");
        }
        if (deleteOffsets && (groups.size() != 1 || topics.isEmpty())) {
            throw new ToolException("--delete-offsets needs one --group and at least one --topic.");
        }
        if (!list) {
            requireOneOf(List.of("--group", "--all-groups"));
        }
        if (describe
                && Stream.of(offsets, members, states != null)
                                .filter(chosen -> chosen)
                                .count()
                        > 1) {
            throw new ToolException("Give at most one of --offsets, --members and --state.");
        }
        if (describe && states != null && !states.isEmpty()) {
            throw new ToolException("--state takes a value only with --list.");
        }
        if (reset) {
            requireOneOf(ResetTarget.OPTIONS);
            if (allTopics || !has("--from-file")) {
                requireOneOf(List.of("--topic", "--all-topics"));
            }
        }
        if (importOffsets && allTopics && !topics.isEmpty()) {
            throw new ToolException("Give either --topic or --all-topics, not both.");
        }
        if (dryRun && execute) {
            throw new ToolException("Give either --dry-run or --execute, not both.");
        }
    }
}
