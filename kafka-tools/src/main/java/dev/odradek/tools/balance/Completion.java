package dev.odradek.tools.balance;

import static dev.odradek.tools.reassign.Wording.counted;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.PartitionState;
import dev.odradek.tools.reassign.Throttle;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** What follows the last move: a check of the outcome, the end of the throttle, and the election of the new leaders. */
record Completion(Admin admin, Plan plan, PrintWriter out) {
    /** For the brokers to learn from the controller what it has done. */
    private static final Duration NEWS_DELAY = Duration.ofSeconds(15);

    ClusterState run() throws ExecutionException, InterruptedException {
        Map<TopicPartition, List<Integer>> awaited = plan.awaited();
        ClusterState cluster = ClusterState.await(
                admin, NEWS_DELAY, state -> state.differingFrom(awaited).isEmpty());
        // Odradek's controller has cleared the throttle by itself. Apache's has not.
        if (cluster.where(PartitionState::moving).isEmpty()) {
            new Throttle(admin).clearAfterMoves(cluster);
        }
        List<TopicPartition> astray = cluster.differingFrom(awaited);
        if (!astray.isEmpty()) {
            throw new ToolException("The moves of " + counted(astray.size(), "partition")
                    + " were cancelled or replaced, first " + astray.get(0) + ". Run this again for a new plan.");
        }
        if (!plan.copies().isEmpty()) {
            out.println("Moved " + counted(plan.copies().size(), "replica") + ".");
        }
        return elect(cluster);
    }

    private ClusterState elect(ClusterState before) throws ExecutionException, InterruptedException {
        Set<TopicPartition> due = Set.copyOf(before.where(PartitionState::awaitsPreferredLeader));
        if (due.isEmpty()) {
            return before;
        }
        // The outcome counts, and not each answer: the controller may have been quicker, or a topic deleted.
        admin.electLeaders(ElectionType.PREFERRED, due).partitions().get();
        ClusterState after = ClusterState.await(
                admin, NEWS_DELAY, state -> stillDue(state, due).isEmpty());
        List<TopicPartition> failed = stillDue(after, due);
        if (!failed.isEmpty()) {
            throw new ToolException("The replicas are in place, but the election failed for "
                    + counted(failed.size(), "partition") + ", first " + failed.get(0) + ". Run this again.");
        }
        out.println("Elected " + counted(due.size(), "preferred leader") + ".");
        return after;
    }

    private static List<TopicPartition> stillDue(ClusterState cluster, Set<TopicPartition> due) {
        return cluster.where(PartitionState::awaitsPreferredLeader).stream()
                .filter(due::contains)
                .toList();
    }
}
