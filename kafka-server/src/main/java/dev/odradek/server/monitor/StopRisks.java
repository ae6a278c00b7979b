package dev.odradek.server.monitor;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.metadata.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Which partitions would go offline or below their minimum ISR without one broker. */
final class StopRisks {
    private static final int MAX_LINES = 100;

    private StopRisks() {}

    /** @param minIsr a partition's min.insync.replicas */
    static Page of(int brokerId, ClusterView view, ToIntFunction<TopicPartition> minIsr) {
        List<String> risks = new ArrayList<>();
        for (TopicInfo topic : view.topics().values()) {
            for (PartitionInfo partition : topic.partitions().values()) {
                List<Integer> serving = partition.state().isr().stream()
                        .filter(id -> view.brokers().containsKey(id)
                                && !partition.offlineReplicas().contains(id))
                        .toList();
                if (!serving.contains(brokerId)) {
                    continue;
                }
                TopicPartition id = new TopicPartition(topic.name(), partition.index());
                int needed =
                        Math.min(minIsr.applyAsInt(id), partition.replicas().size());
                String copies = ": replicas " + partition.replicas() + ", in sync " + serving;
                if (serving.size() == 1) {
                    risks.add(id + " would go offline" + copies);
                } else if (serving.size() <= needed) {
                    risks.add(id + " would be below its min ISR of " + needed + copies);
                }
            }
        }
        return risks.isEmpty() ? Page.ok("Broker " + brokerId + " is safe to stop.") : refusal(brokerId, risks);
    }

    private static Page refusal(int brokerId, List<String> risks) {
        List<String> lines = new ArrayList<>();
        lines.add("Broker " + brokerId + " is not safe to stop. Partitions at risk: " + risks.size());
        risks.stream().sorted().limit(MAX_LINES).forEach(lines::add);
        if (risks.size() > MAX_LINES) {
            lines.add("and " + (risks.size() - MAX_LINES) + " more");
        }
        return Page.unavailable(String.join("\n", lines));
    }
}
