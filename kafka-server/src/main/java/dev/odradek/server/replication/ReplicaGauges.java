package dev.odradek.server.replication;

import static dev.odradek.server.metrics.ReplicaMeters.REPLICAS;

import dev.odradek.server.log.LogGauges;
import dev.odradek.server.metrics.Gauge;
import dev.odradek.server.metrics.Metric;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The state of this broker's replicas, counted when it is read. */
final class ReplicaGauges {
    private static final MetricName.Group PARTITION = new MetricName.Group("kafka.cluster", "Partition");
    private static final MetricName MAX_LAG = new MetricName.Group("kafka.server", "ReplicaFetcherManager")
            .name("MaxLag", "Most records that a follower here is behind its leader's high watermark.")
            .with("clientId", "Replica");

    /** Only a partition's leader reports these, so that they can be added up over the brokers. */
    private record Condition(MetricName count, MetricName flag, Predicate<IsrHealth> test) {
        static Condition of(String count, String flag, String meaning, Predicate<IsrHealth> test) {
            return new Condition(
                    REPLICAS.name(count, "Partitions led here with " + meaning + "."),
                    PARTITION.name(flag, "1 if the partition is led here and has " + meaning + "."),
                    test);
        }
    }

    private static final List<Condition> CONDITIONS = List.of(
            Condition.of(
                    "UnderReplicatedPartitions",
                    "UnderReplicated",
                    "a replica out of sync",
                    IsrHealth::isUnderReplicated),
            Condition.of(
                    "UnderMinIsrPartitionCount", "UnderMinIsr", "an ISR below its minimum", IsrHealth::isUnderMinIsr),
            Condition.of("AtMinIsrPartitionCount", "AtMinIsr", "an ISR just at its minimum", IsrHealth::isAtMinIsr));

    private ReplicaGauges() {}

    static void register(Metrics metrics, Replicas replicas) {
        metrics.gauge(
                REPLICAS.name("PartitionCount", "Replicas on this broker."),
                () -> replicas.all().size() + replicas.offlineCount());
        metrics.gauge(
                REPLICAS.name("ReassigningPartitions", "Partitions led here that are gaining replicas."),
                () -> count(replicas, IsrHealth::isReassigning));
        metrics.gauge(
                REPLICAS.name("OfflineReplicaCount", "Replicas in log directories that have failed."),
                replicas::offlineCount);
        metrics.gauge(REPLICAS.name("LeaderCount", "Partitions led here."), () -> count(replicas, health -> true));
        for (Condition condition : CONDITIONS) {
            metrics.gauge(condition.count, () -> count(replicas, condition.test));
        }
        metrics.gauge(
                MAX_LAG,
                () -> replicas.all().stream()
                        .map(Replica::currentFollowing)
                        .filter(Objects::nonNull)
                        .mapToLong(Following::lag)
                        .max()
                        .orElse(0));
        metrics.add(each -> replicas.all().forEach(replica -> list(replica, each)));
    }

    private static void list(Replica replica, BiConsumer<MetricName, Metric> each) {
        LogGauges.list(replica.log(), each);
        for (Condition condition : CONDITIONS) {
            each.accept(condition.flag.with(replica.id()), (Gauge) () -> flag(replica, condition.test));
        }
    }

    private static int count(Replicas replicas, Predicate<IsrHealth> test) {
        return replicas.all().stream().mapToInt(replica -> flag(replica, test)).sum();
    }

    private static int flag(Replica replica, Predicate<IsrHealth> test) {
        Leadership leadership = replica.currentLeadership();
        return leadership != null && test.test(leadership.health()) ? 1 : 0;
    }
}
