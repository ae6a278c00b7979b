package dev.odradek.tools.reassign;

import static dev.odradek.tools.reassign.Wording.joined;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/** {@code --verify}: says for each partition and directory whether it is on its way, has arrived, or neither. */
public final class Verification {
    /** For the brokers to learn from the controller that a move has ended. */
    private static final Duration NEWS_DELAY = Duration.ofSeconds(3);

    private final Admin admin;
    private final Reassignment plan;
    private final PrintWriter out;
    private final List<Object> astray = new ArrayList<>();
    private boolean underWay;

    public Verification(Admin admin, Reassignment plan, PrintWriter out) {
        this.admin = admin;
        this.plan = plan;
        this.out = out;
    }

    /** Returns whether anything of the plan is still under way. */
    public boolean print() throws ExecutionException, InterruptedException {
        ClusterState cluster = ClusterState.await(
                admin,
                NEWS_DELAY,
                state -> state.differingFrom(plan.replicas()).stream()
                        .allMatch(name -> state.partition(name).moving()));
        List<String> lines = new ArrayList<>(List.of("Status of partition reassignment:"));
        plan.replicas().forEach((name, replicas) -> lines.add(status(name, replicas, cluster.partition(name))));

        Directories directories = Directories.read(admin, plan.liveBrokersWithDirectories(cluster));
        for (Map.Entry<TopicPartitionReplica, String> entry : plan.directories().entrySet()) {
            lines.add(status(entry.getKey(), entry.getValue(), directories));
        }
        if (plan.directories().isEmpty()) {
            lines.add("");
        }
        lines.forEach(out::println);
        return underWay;
    }

    /** After {@link #print}: fails if waiting longer will not bring the cluster to the plan. */
    public void requireOnCourse() {
        if (!astray.isEmpty()) {
            throw new ToolException("Neither moving nor where the file says: " + astray.get(0)
                    + (astray.size() > 1 ? " and " + (astray.size() - 1) + " more" : "")
                    + ". Start the move with --execute.");
        }
    }

    private String status(TopicPartition name, List<Integer> wanted, PartitionState partition) {
        if (partition.moving()) {
            underWay = true;
            return "Reassignment of partition " + name + " is still in progress.";
        }
        if (partition.target().equals(wanted)) {
            return "Reassignment of partition " + name + " is completed.";
        }
        astray.add(name);
        return "There is no active reassignment of partition " + name + ", but replica set is "
                + joined(partition.target()) + " rather than " + joined(wanted) + ".";
    }

    private String status(TopicPartitionReplica replica, String wanted, Directories directories) {
        Optional<String> current = directories.current(replica);
        Optional<String> future = directories.future(replica);
        underWay |= future.isPresent();
        if (future.or(() -> current).equals(Optional.of(wanted))) {
            return "Reassignment of replica " + replica
                    + (future.isPresent() ? " is still in progress." : " completed successfully.");
        }
        String partition = "Partition " + replica.topic() + "-" + replica.partition();
        String broker = " on broker " + replica.brokerId();
        if (current.isEmpty()) {
            // While its partition is moving, the broker may not have made the replica yet.
            if (!underWay) {
                astray.add(replica);
            }
            return partition + " is not found in any live log dir" + broker
                    + ". There is likely an offline log directory on the broker.";
        }
        astray.add(replica);
        return partition + broker
                + future.map(path -> " is being moved to log dir " + path + " instead of ")
                        .orElse(" is not being moved from log dir " + current.get() + " to ")
                + wanted + ".";
    }
}
