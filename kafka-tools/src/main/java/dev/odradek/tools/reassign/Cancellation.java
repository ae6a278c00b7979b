package dev.odradek.tools.reassign;

import static dev.odradek.tools.reassign.Wording.joined;
import static dev.odradek.tools.reassign.Wording.plural;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewPartitionReassignment;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.common.errors.NoReassignmentInProgressException;
import dev.odradek.tools.cli.Answers;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/** {@code --cancel}: stops those moves of a plan that are under way. What has arrived stays. */
public record Cancellation(Admin admin, Reassignment plan, PrintWriter out) {
    public void run() throws ExecutionException, InterruptedException {
        ClusterState cluster = ClusterState.read(admin);
        cancelBetweenBrokers(cluster);
        cancelBetweenDirectories(cluster);
    }

    private void cancelBetweenBrokers(ClusterState cluster) throws InterruptedException {
        Map<TopicPartition, Optional<NewPartitionReassignment>> active = new LinkedHashMap<>();
        plan.replicas().keySet().stream()
                .filter(name -> cluster.partition(name).moving())
                .forEach(name -> active.put(name, Optional.empty()));
        var answers = Answers.await(admin.alterPartitionReassignments(active).values());
        answers.ignoring(NoReassignmentInProgressException.class).require("Cancelling the moves");
        active.keySet().retainAll(answers.values().keySet());
        out.println(
                active.isEmpty()
                        ? "None of the specified partition reassignments are active."
                        : "Successfully cancelled " + plural("partition reassignment", active.size()) + " for: "
                                + joined(active.keySet()));
    }

    /** A replica that is sent to the directory where it is stops moving. */
    private void cancelBetweenDirectories(ClusterState cluster) throws InterruptedException {
        Directories directories = Directories.read(admin, plan.liveBrokersWithDirectories(cluster));
        Map<TopicPartitionReplica, String> homes = new LinkedHashMap<>();
        plan.directories().keySet().stream()
                .filter(replica -> directories.future(replica).isPresent())
                .forEach(replica -> directories.current(replica).ifPresent(path -> homes.put(replica, path)));
        Answers.await(admin.alterReplicaLogDirs(homes).values()).require("Cancelling the moves between directories");
        out.println(
                homes.isEmpty()
                        ? "None of the specified partition moves are active."
                        : "Successfully cancelled " + plural("log directory move", homes.size()) + " for: "
                                + joined(homes.keySet()));
    }
}
