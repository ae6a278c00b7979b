package dev.odradek.server.zk;

import dev.odradek.common.TopicPartition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;

/**
 * The znodes by which tools order moves and preferred elections without asking a broker. One that is malformed is
 * reported and read as an empty order, which the controller removes: left there, it would keep out the next tool.
 */
public final class AdminOrders {
    /** The contents and the data version of {@code /admin/reassign_partitions}. */
    public record Reassignment(Map<TopicPartition, List<Integer>> targets, int version) {}

    /** The contents and the data version of {@code /admin/preferred_replica_election}. */
    public record Election(List<TopicPartition> partitions, int version) {}

    /** Null stands for an absent znode. */
    public record Pending(
            @Nullable Reassignment reassignment, @Nullable Election election) {}

    private final Session session;
    private final ZkPaths paths;
    private final List<String> nodes;
    private final Watcher watcher;

    /** {@code changed} runs on ZooKeeper's thread and must not block. It hears of the controller's own writes too. */
    public AdminOrders(ZkClient zk, Runnable changed) {
        this.session = zk.session();
        this.paths = session.paths();
        this.nodes = List.of(paths.reassignmentOrder(), paths.electionOrder());
        this.watcher = event -> {
            if (event.getPath() != null) {
                changed.run();
            }
        };
    }

    /** Blocks, and may throw a {@link ZkException}. */
    public Pending readAndWatch() {
        nodes.forEach(node -> session.watch(node, watcher));
        Map<String, Znode> found = session.read(nodes);
        Znode moves = found.get(paths.reassignmentOrder());
        Znode election = found.get(paths.electionOrder());
        return new Pending(
                moves == null ? null : reassignmentIn(moves), election == null ? null : electionIn(election));
    }

    public void stopWatching() {
        nodes.forEach(session::unwatch);
    }

    private static Reassignment reassignmentIn(Znode node) {
        List<Map.Entry<TopicPartition, List<Integer>>> entries = node.decode(json -> json.get("partitions")
                .elements(entry ->
                        Map.entry(partitionIn(entry), entry.get("replicas").elements(Json::integer))));
        Map<TopicPartition, List<Integer>> targets = new LinkedHashMap<>();
        if (entries != null) {
            entries.forEach(entry -> targets.put(entry.getKey(), entry.getValue()));
        }
        return new Reassignment(targets, node.stat().getVersion());
    }

    private static Election electionIn(Znode node) {
        List<TopicPartition> partitions =
                node.decode(json -> json.get("partitions").elements(AdminOrders::partitionIn));
        return new Election(
                partitions == null ? List.of() : partitions, node.stat().getVersion());
    }

    private static TopicPartition partitionIn(Json entry) {
        return new TopicPartition(
                entry.get("topic").text(), entry.get("partition").integer());
    }

    static byte[] encode(Map<TopicPartition, List<Integer>> targets) {
        List<Map<String, Object>> entries = targets.entrySet().stream()
                .map(target -> Map.<String, Object>of(
                        "topic", target.getKey().topic(),
                        "partition", target.getKey().partition(),
                        "replicas", target.getValue()))
                .toList();
        return Json.object("version", 1, "partitions", entries);
    }
}
