package dev.odradek.tools.reassign;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewPartitionReassignment;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.tools.cli.Answers;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Sets the throttles and then starts the moves between brokers, so that not a byte is copied unthrottled. */
public final class MoveStart {
    private final Admin admin;
    private final Throttle throttle;
    private final Set<String> startedTopics = new TreeSet<>();

    public MoveStart(Admin admin) {
        this.admin = admin;
        throttle = new Throttle(admin);
    }

    /** In bytes a second, or {@link Throttle#NONE}. */
    public record Rates(long betweenBrokers, long betweenDirectories) {
        public Rates {
            requireValid("--throttle", betweenBrokers);
            requireValid("--replica-alter-log-dirs-throttle", betweenDirectories);
        }

        private static void requireValid(String option, long rate) {
            if (rate < 1 && rate != Throttle.NONE) {
                throw new ToolException(option + " must be at least 1 byte a second, or -1 for no limit.");
            }
        }
    }

    /** If this fails, only the throttles of the moves that may have started remain. */
    public void run(ClusterState cluster, Reassignment plan, Rates rates) throws InterruptedException {
        try {
            if (rates.betweenBrokers() != Throttle.NONE) {
                throttle.limitCopies(cluster, plan.replicas(), rates.betweenBrokers());
            }
            if (rates.betweenDirectories() != Throttle.NONE) {
                throttle.limitDirectoryMoves(plan.brokersWithDirectories(), rates.betweenDirectories());
            }
            submit(plan);
        } catch (ToolException failure) {
            try {
                throttle.takeBack(startedTopics);
            } catch (ToolException another) {
                throw new ToolException(Tool.describe(failure) + " " + Tool.describe(another), failure);
            }
            throw failure;
        }
    }

    private void submit(Reassignment plan) throws InterruptedException {
        Map<TopicPartition, Optional<NewPartitionReassignment>> moves = new LinkedHashMap<>();
        plan.replicas()
                .forEach((name, replicas) -> moves.put(name, Optional.of(new NewPartitionReassignment(replicas))));
        var answers = Answers.await(admin.alterPartitionReassignments(moves).values());
        for (TopicPartition name : moves.keySet()) {
            Throwable failure = answers.failures().get(name);
            // After a timeout nobody knows, and a throttle too many does less harm than one too few.
            if (failure == null || failure instanceof TimeoutException) {
                startedTopics.add(name.topic());
            }
        }
        answers.require("Starting the moves");
    }
}
