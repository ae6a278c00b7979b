package dev.odradek.tools;

import static dev.odradek.tools.reassign.Wording.counted;
import static dev.odradek.tools.reassign.Wording.joined;
import static dev.odradek.tools.reassign.Wording.plural;

import dev.odradek.common.TopicPartition;
import dev.odradek.tools.balance.PlanCommand;
import dev.odradek.tools.balance.Planner;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.reassign.BrokerIds;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.PartitionState;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-drain",
        description =
                "Moves every replica off a broker, live or dead, so that it can be removed. Shows the plan first.")
public final class DrainCommand extends PlanCommand {
    @Option(
            names = "--broker",
            paramLabel = "ID,...",
            required = true,
            description = "The broker to empty. Name all that are to go, or they receive each other's replicas.")
    private String typedBrokers = "";

    private Set<Integer> leaving = Set.of();

    public static void main(String[] args) {
        new DrainCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # Before broker 3 is removed: see the plan, then carry it out.
                kafka-drain.sh --bootstrap-server localhost:9092 --broker 3
                kafka-drain.sh --bootstrap-server localhost:9092 --broker 3 --execute
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        leaving = BrokerIds.parse("--broker", typedBrokers);
        return super.call();
    }

    @Override
    protected Map<TopicPartition, List<Integer>> plan(Planner planner, ClusterState cluster) {
        for (int id : leaving) {
            if (!cluster.brokers().containsKey(id)
                    && cluster.where(it ->
                                    it.origin().contains(id) || it.target().contains(id))
                            .isEmpty()) {
                throw new ToolException("Broker " + id + " is not running and holds no replica: the id is wrong, or it"
                        + " has been drained. The live brokers are "
                        + cluster.brokers().keySet() + ".");
            }
        }
        List<TopicPartition> stuck = cluster.where(it -> it.leader() == null && isLeaving(it));
        if (!stuck.isEmpty()) {
            warn("The plan leaves out " + counted(stuck.size(), "partition") + " with no leader to copy from, first "
                    + stuck.get(0) + ".");
        }
        return planner.drain(leaving, Set.copyOf(stuck));
    }

    @Override
    protected String conclusion(ClusterState cluster) {
        String brokers = plural("broker", leaving.size()) + " " + joined(leaving);
        List<TopicPartition> left = cluster.where(this::isLeaving);
        if (left.isEmpty()) {
            return "No replica is left on " + brokers + ".";
        }
        throw new ToolException("There are still replicas of " + counted(left.size(), "partition") + " on " + brokers
                + ", first " + left.get(0)
                + (cluster.partition(left.get(0)).leader() == null
                        ? ", which has no leader. Start one of its brokers, or delete the topic, and run this again."
                        : ", which came during the drain. Run this again."));
    }

    private boolean isLeaving(PartitionState partition) {
        return !Collections.disjoint(partition.target(), leaving);
    }
}
