package dev.odradek.server.controller;

import dev.odradek.server.metrics.Meter;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import java.util.function.ToIntFunction;

/** The controller's figures. The gauges are 0 on every other broker, so they can be added up over the cluster. */
final class ControllerMetrics {
    private static final MetricName.Group STATE = new MetricName.Group("kafka.controller", "KafkaController");
    private static final MetricName.Group STATS = new MetricName.Group("kafka.controller", "ControllerStats");

    private final Metrics metrics;
    private final ControllerLoop loop;

    private ControllerMetrics(Metrics metrics, ControllerLoop loop) {
        this.metrics = metrics;
        this.loop = loop;
    }

    static void register(Metrics metrics, ControllerLoop loop) {
        ControllerMetrics figures = new ControllerMetrics(metrics, loop);
        figures.addGauges();
        figures.countElections();
    }

    private void addGauges() {
        metrics.gauge(STATE.name("ActiveControllerCount", "1 on the controller."), () -> loop.isActive() ? 1 : 0);
        add("ActiveBrokerCount", "Live brokers.", ControllerCounts::brokers);
        add("GlobalTopicCount", "Topics in the cluster.", ControllerCounts::topics);
        add("GlobalPartitionCount", "Partitions in the cluster.", ControllerCounts::partitions);
        add("OfflinePartitionsCount", "Partitions without a leader.", ControllerCounts::offlinePartitions);
        add(
                "PreferredReplicaImbalanceCount",
                "Partitions that their first replica does not lead.",
                ControllerCounts::preferredReplicaImbalance);
        add("TopicsToDeleteCount", "Topics whose deletion is under way.", ControllerCounts::topicsToDelete);
    }

    private void add(String name, String help, ToIntFunction<ControllerCounts> count) {
        metrics.gauge(STATE.name(name, help), () -> count.applyAsInt(loop.counts()));
    }

    private void countElections() {
        Meter all =
                metrics.meter(STATS.name("LeaderElectionRateAndTimeMs", "Changes of a partition's leader."), "calls");
        Meter unclean = metrics.meter(
                STATS.name("UncleanLeaderElectionsPerSec", "Elections of a replica from outside the ISR."),
                "elections");
        loop.onCommitted(effects -> {
            all.mark(effects.elections());
            unclean.mark(effects.uncleanElections());
        });
    }
}
