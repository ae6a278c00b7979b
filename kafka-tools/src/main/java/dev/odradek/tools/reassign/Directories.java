package dev.odradek.tools.reassign;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DescribeLogDirsOptions;
import dev.odradek.clients.admin.LogDirDescription;
import dev.odradek.clients.admin.ReplicaInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.Answers;
import dev.odradek.tools.cli.ToolException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The log directories of some brokers, with the replicas in them. */
public record Directories(Map<Integer, Map<String, LogDirDescription>> byBroker) {
    public static Directories read(Admin admin, Collection<Integer> brokers) throws InterruptedException {
        ClusterState.requireAnswering(admin, brokers);
        return new Directories(
                Answers.await(admin.describeLogDirs(brokers).descriptions()).require("Reading the log directories"));
    }

    /** Leaves out the brokers that do not answer in time. */
    public static Directories readWithin(Duration timeout, Admin admin, Collection<Integer> brokers)
            throws InterruptedException {
        DescribeLogDirsOptions options = new DescribeLogDirsOptions().timeoutMs((int) timeout.toMillis());
        return new Directories(
                Answers.await(admin.describeLogDirs(brokers, options).descriptions())
                        .values());
    }

    /** Zero where the broker has no such replica. */
    public long sizeBytes(TopicPartition partition, int broker) {
        long size = 0;
        for (LogDirDescription directory : of(broker).values()) {
            ReplicaInfo replica = directory.replicaInfos().get(partition);
            size += replica == null || replica.isFuture() ? 0 : replica.size();
        }
        return size;
    }

    Optional<String> current(TopicPartitionReplica replica) {
        return find(replica, false);
    }

    /** The directory that the replica is moving to. */
    Optional<String> future(TopicPartitionReplica replica) {
        return find(replica, true);
    }

    boolean hasMoves() {
        return byBroker.values().stream()
                .flatMap(directories -> directories.values().stream())
                .flatMap(directory -> directory.replicaInfos().values().stream())
                .anyMatch(ReplicaInfo::isFuture);
    }

    void requireUsable(int broker, String path) {
        LogDirDescription directory = of(broker).get(path);
        if (directory == null) {
            Set<String> known = new TreeSet<>(of(broker).keySet());
            throw new ToolException("Broker " + broker + " has no log directory '" + path + "', only " + known + "."
                    + Spelling.suggestion(path, known));
        }
        if (directory.error() != null) {
            throw new ToolException("The log directory " + path + " of broker " + broker + " is offline.");
        }
    }

    private Optional<String> find(TopicPartitionReplica replica, boolean future) {
        TopicPartition partition = new TopicPartition(replica.topic(), replica.partition());
        return of(replica.brokerId()).entrySet().stream()
                .filter(directory -> {
                    ReplicaInfo found = directory.getValue().replicaInfos().get(partition);
                    return found != null && found.isFuture() == future;
                })
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private Map<String, LogDirDescription> of(int broker) {
        return byBroker.getOrDefault(broker, Map.of());
    }
}
