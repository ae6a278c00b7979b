package dev.odradek.tools.reassign;

import static dev.odradek.tools.reassign.Wording.joined;
import static dev.odradek.tools.reassign.Wording.plural;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.common.errors.ReplicaNotAvailableException;
import dev.odradek.tools.cli.Answers;
import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** {@code --execute}: checks the whole plan, and only then changes anything. */
public record Execution(Admin admin, Reassignment plan, PrintWriter out, Consumer<String> warnings) {
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

    public void run(MoveStart.Rates rates, boolean additional, Duration directoryTimeout)
            throws ExecutionException, InterruptedException {
        ClusterState cluster = ClusterState.read(admin);
        if (!additional && !cluster.where(PartitionState::moving).isEmpty()) {
            throw new ToolException("Cannot execute because there is an existing partition assignment. See it with"
                    + " --list. Add --additional to start these moves beside it, or to change its throttle.");
        }
        check(cluster);
        out.println("Current partition replica assignment");
        out.println();
        out.println(MoveFiles.format(rollback(cluster)));
        out.println();
        out.println("Save this to use as the --reassignment-json-file option during rollback");

        new MoveStart(admin).run(cluster, plan, rates);
        report(cluster, rates);
        out.println("Successfully started "
                + plural("partition reassignment", plan.replicas().size()) + " for "
                + joined(plan.replicas().keySet()));
        moveDirectories(directoryTimeout);
    }

    private void check(ClusterState cluster) throws InterruptedException {
        plan.replicas()
                .forEach((name, replicas) ->
                        cluster.partition(name).newcomersAmong(replicas).forEach(cluster::broker));
        plan.brokersWithDirectories().forEach(cluster::broker);
        Directories directories = Directories.read(admin, plan.brokersWithDirectories());
        plan.directories().forEach((replica, path) -> directories.requireUsable(replica.brokerId(), path));
    }

    private Map<TopicPartition, List<Integer>> rollback(ClusterState cluster) {
        Map<TopicPartition, List<Integer>> current = cluster.assignmentOf(plan.topics());
        current.keySet().retainAll(plan.replicas().keySet());
        return current;
    }

    private void report(ClusterState cluster, MoveStart.Rates rates) {
        if (rates.betweenBrokers() != Throttle.NONE || rates.betweenDirectories() != Throttle.NONE) {
            out.println("Warning: You must run --verify periodically, until the reassignment completes, to ensure the"
                    + " throttle is removed.");
        }
        if (rates.betweenBrokers() != Throttle.NONE) {
            out.println("The inter-broker throttle limit was set to " + rates.betweenBrokers() + " B/s");
            if (plan.replicas().entrySet().stream()
                    .allMatch(it -> cluster.partition(it.getKey())
                            .newcomersAmong(it.getValue())
                            .isEmpty())) {
                warnings.accept("--throttle does not apply to this file, which copies nothing between brokers.");
            }
        }
        if (rates.betweenDirectories() != Throttle.NONE) {
            out.println("The replica-alter-dir throttle limit was set to " + rates.betweenDirectories() + " B/s");
            if (plan.directories().isEmpty()) {
                warnings.accept(
                        "--replica-alter-log-dirs-throttle does not apply to this file, which names no directory.");
            }
        }
    }

    /** A broker refuses a replica that it is about to gain until the controller has told it of that. */
    private void moveDirectories(Duration timeout) throws InterruptedException {
        Instant deadline = Instant.now().plus(timeout);
        Map<TopicPartitionReplica, String> pending = new LinkedHashMap<>(plan.directories());
        while (!pending.isEmpty()) {
            var answers = Answers.await(admin.alterReplicaLogDirs(pending).values());
            plan.directories().forEach((replica, path) -> {
                if (answers.values().containsKey(replica)) {
                    pending.remove(replica);
                    out.printf(
                            "Successfully started moving log directory to %s for replica %s-%s with broker %s %n",
                            path, replica.topic(), replica.partition(), replica.brokerId());
                }
            });
            answers.ignoring(ReplicaNotAvailableException.class).require("Starting the moves between directories");
            if (!pending.isEmpty()) {
                if (Instant.now().isAfter(deadline)) {
                    throw new ToolException("Timed out before the log directory move could be started for "
                            + joined(pending.keySet()) + ". Run this again with --additional and a longer --timeout.");
                }
                Thread.sleep(BETWEEN_TRIES.toMillis());
            }
        }
    }
}
