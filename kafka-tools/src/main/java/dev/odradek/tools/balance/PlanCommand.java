package dev.odradek.tools.balance;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.OnInterrupt;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.Directories;
import dev.odradek.tools.reassign.MoveFiles;
import dev.odradek.tools.reassign.MoveStart;
import dev.odradek.tools.reassign.Reassignment;
import dev.odradek.tools.reassign.Throttle;
import java.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What balancing and draining share: plan, show, start, follow. All state is in the cluster. A plan begins where the
 * moves under way will end, so a second run takes over from an interrupted one.
 */
public abstract class PlanCommand extends Tool {
    private static final long DEFAULT_THROTTLE = 50_000_000;

    @Mixin
    private final ClusterOptions clusterOptions = new ClusterOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--execute", description = "Carry out the plan without asking, and wait until it is done.")
    private boolean execute;

    @Option(
            names = "--throttle",
            paramLabel = "BYTES/S",
            description = "The most that a broker sends, and receives, for moves, or -1 for no limit. Default: "
                    + DEFAULT_THROTTLE + ".")
    private long throttle = DEFAULT_THROTTLE;

    protected abstract Map<TopicPartition, List<Integer>> plan(Planner planner, ClusterState cluster);

    /** The last line of a run. Fails if {@code cluster} is not as the command promises. */
    protected abstract String conclusion(ClusterState cluster);

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        MoveStart.Rates rates = new MoveStart.Rates(throttle, Throttle.NONE);
        if (json.isSet() && execute) {
            throw new ToolException("--json prints the plan as a reassignment file, and does not go with --execute.");
        }
        try (Admin admin = clusterOptions.connect(commandConfig.settings(), Admin::create)) {
            Plan plan = makePlan(admin);
            if (json.isSet()) {
                out().println(MoveFiles.format(plan.changes()));
                return SUCCESS;
            }
            // Moves that are only being followed keep their throttle, unless another is asked for.
            boolean starts = !plan.changes().isEmpty() || has("--throttle");
            new PlanReport(plan, out()).print(starts ? throttle : null);
            if (execute || (!plan.isIdle() && isConfirmed())) {
                if (starts) {
                    start(admin, plan, rates);
                }
                follow(admin, plan);
            } else {
                out().println(
                                plan.isIdle()
                                        ? conclusion(plan.cluster())
                                        : "Nothing was changed. Add --execute to carry this out.");
            }
        }
        return SUCCESS;
    }

    private Plan makePlan(Admin admin) throws ExecutionException, InterruptedException {
        ClusterState cluster = ClusterState.read(admin);
        clusterOptions.awaitEach(cluster.brokers().values());
        Directories directories = Directories.read(admin, cluster.brokers().keySet());
        Plan unchanged = new Plan(cluster, directories, Map.of());
        Planner planner = new Planner(cluster.brokers().values(), cluster.targets(), unchanged::sizeBytes);
        return new Plan(cluster, directories, plan(planner, cluster));
    }

    @SuppressWarnings("SystemConsoleNull") // The property makes it null without a terminal on JDK 22 to 24 too.
    private static boolean isConfirmed() {
        System.setProperty("jdk.console", "java.base");
        Console terminal = System.console();
        String answer = terminal == null ? null : terminal.readLine("Carry this out? [y/N] ");
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    private static void start(Admin admin, Plan plan, MoveStart.Rates rates)
            throws ExecutionException, InterruptedException {
        ClusterState cluster = ClusterState.read(admin);
        List<TopicPartition> changed = cluster.differingFrom(plan.cluster().targets());
        if (!changed.isEmpty()) {
            throw new ToolException("Nothing was started, since " + changed.get(0)
                    + " was reassigned after the plan was made. Run this again.");
        }
        if (rates.betweenBrokers() == Throttle.NONE) {
            new Throttle(admin).clearAfterMoves(cluster);
        }
        new MoveStart(admin).run(cluster, new Reassignment(plan.changes(), Map.of()), rates);
    }

    @SuppressWarnings("try") // The notice only needs to be closed.
    private void follow(Admin admin, Plan plan) throws ExecutionException, InterruptedException {
        try (OnInterrupt notice = new OnInterrupt(
                () -> err().println("The moves go on. Run this again to follow them and to elect the new leaders."),
                Duration.ZERO)) {
            new Progress(admin, plan, out()).awaitMoves();
            out().println(conclusion(new Completion(admin, plan, out()).run()));
        }
    }
}
