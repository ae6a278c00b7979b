package dev.odradek.tools;

import dev.odradek.common.TopicPartition;
import dev.odradek.tools.balance.PlanCommand;
import dev.odradek.tools.balance.Planner;
import dev.odradek.tools.reassign.ClusterState;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        name = "kafka-balance",
        description = "Levels replicas and leaders over all live brokers, with few moves and none that makes a"
                + " partition depend more on one rack. Shows the plan first.")
public final class BalanceCommand extends PlanCommand {
    public static void main(String[] args) {
        new BalanceCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # After a broker was added: see the plan, then carry it out at 20 MB/s.
                kafka-balance.sh --bootstrap-server localhost:9092
                kafka-balance.sh --bootstrap-server localhost:9092 --execute --throttle 20000000
                """;
    }

    @Override
    protected Map<TopicPartition, List<Integer>> plan(Planner planner, ClusterState cluster) {
        return planner.balance();
    }

    @Override
    protected String conclusion(ClusterState cluster) {
        return "The cluster is balanced.";
    }
}
