package dev.odradek.tools.balance;

import static dev.odradek.tools.reassign.Wording.counted;
import static dev.odradek.tools.reassign.Wording.joined;
import static dev.odradek.tools.reassign.Wording.plural;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.Directories;
import dev.odradek.tools.reassign.PartitionState;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;

/** Waits for the moves of a plan, however long the cluster is without a controller, and says how far they are. */
final class Progress {
    private static final Duration BETWEEN_POLLS = Duration.ofMillis(500);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);
    private static final Duration SIZES_TIMEOUT = Duration.ofSeconds(2);

    private final Admin admin;
    private final PrintWriter out;
    private final Set<TopicPartition> awaited;
    private final List<Plan.Copy> copies;
    private Instant nextLine = Instant.MIN;

    Progress(Admin admin, Plan plan, PrintWriter out) {
        this.admin = admin;
        this.out = out;
        awaited = plan.awaited().keySet();
        copies = plan.copies();
    }

    void awaitMoves() throws ExecutionException, InterruptedException {
        while (!poll()) {
            Thread.sleep(BETWEEN_POLLS.toMillis());
        }
    }

    private boolean poll() throws ExecutionException, InterruptedException {
        try {
            Map<TopicPartition, PartitionReassignment> open = ClusterState.moves(admin);
            open.keySet().retainAll(awaited);
            if (!open.isEmpty() && Instant.now().isAfter(nextLine)) {
                out.println(amounts(open.keySet()) + obstacle(open));
                nextLine = Instant.now().plus(BETWEEN_LINES);
            }
            return open.isEmpty();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof RetriableException)) {
                throw e;
            }
            out.println("Still waiting for the cluster: " + Tool.describe(e));
            return false;
        }
    }

    private String amounts(Set<TopicPartition> open) throws InterruptedException {
        List<Plan.Copy> unfinished =
                copies.stream().filter(copy -> open.contains(copy.partition())).toList();
        Directories sizes = Directories.readWithin(
                SIZES_TIMEOUT,
                admin,
                unfinished.stream().map(Plan.Copy::broker).distinct().toList());
        long total = copies.stream().mapToLong(Plan.Copy::sizeBytes).sum();
        long missing = unfinished.stream()
                .mapToLong(copy -> Math.max(0, copy.sizeBytes() - sizes.sizeBytes(copy.partition(), copy.broker())))
                .sum();
        return "Moved " + (copies.size() - unfinished.size()) + " of " + counted(copies.size(), "replica") + ", "
                + PlanReport.size(total - missing) + " of " + PlanReport.size(total) + ".";
    }

    private String obstacle(Map<TopicPartition, PartitionReassignment> open)
            throws ExecutionException, InterruptedException {
        Set<Integer> down = new TreeSet<>();
        open.values().forEach(move -> down.addAll(PartitionState.targetOf(move)));
        down.removeAll(ClusterState.liveBrokers(admin).keySet());
        return down.isEmpty()
                ? ""
                : " Waiting for " + plural("broker", down.size()) + " " + joined(down) + " to return.";
    }
}
