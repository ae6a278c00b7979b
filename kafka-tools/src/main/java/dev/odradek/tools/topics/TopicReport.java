package dev.odradek.tools.topics;

import static java.util.stream.Collectors.joining;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.server.config.TopicKeys;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Option;

/** What {@code --describe} prints, with the options that narrow it. */
public final class TopicReport {
    @Option(names = "--topics-with-overrides", description = "Only topics with a setting that is not the default.")
    private boolean withOverrides;

    @Option(names = "--under-replicated-partitions", description = "Only partitions with a replica out of sync.")
    private boolean underReplicated;

    @Option(names = "--unavailable-partitions", description = "Only partitions without a leader.")
    private boolean unavailable;

    @Option(
            names = "--under-min-isr-partitions",
            description = "Only partitions with fewer replicas in sync than min.insync.replicas.")
    private boolean underMinIsr;

    @Option(names = "--at-min-isr-partitions", description = "Only partitions with exactly that many.")
    private boolean atMinIsr;

    public void print(Admin admin, List<String> topics, PrintWriter out)
            throws ExecutionException, InterruptedException {
        KafkaFuture<Map<ConfigResource, Config>> configs = admin.describeConfigs(
                        topics.stream().map(TopicReport::resource).toList())
                .all();
        Map<String, TopicDescription> descriptions =
                admin.describeTopics(topics).allTopicNames().get();
        for (String topic : topics) {
            Config config = Objects.requireNonNull(configs.get().get(resource(topic)));
            lines(Objects.requireNonNull(descriptions.get(topic)), config.entries())
                    .forEach(out::println);
        }
    }

    List<String> lines(TopicDescription topic, Collection<ConfigEntry> config) {
        // Kafka prints the settings in the order of a HashMap of them all, and scripts compare whole lines.
        Map<String, ConfigEntry> settings = new HashMap<>();
        config.forEach(entry -> settings.put(entry.name(), entry));
        String overrides = settings.values().stream()
                .filter(entry -> !entry.isDefault())
                .map(entry -> entry.name() + "=" + entry.value())
                .collect(joining(","));

        List<String> lines = new ArrayList<>();
        if (withOverrides ? !overrides.isEmpty() : !isNarrowed()) {
            lines.add(topicLine(topic, overrides));
        }
        if (!withOverrides) {
            ConfigEntry minIsr = settings.get(TopicKeys.MIN_INSYNC_REPLICAS.name());
            int minInSync = minIsr == null ? 1 : Integer.parseInt(minIsr.value());
            topic.partitions().stream()
                    .filter(partition -> isWanted(partition, minInSync))
                    .sorted(Comparator.comparingInt(TopicPartitionInfo::partition))
                    .forEach(partition -> lines.add(partitionLine(topic.name(), partition)));
        }
        return lines;
    }

    private boolean isNarrowed() {
        return underReplicated || unavailable || underMinIsr || atMinIsr;
    }

    private boolean isWanted(TopicPartitionInfo partition, int minInSync) {
        int inSync = partition.isr().size();
        boolean leaderless = partition.leader() == null;
        return !isNarrowed()
                || (underReplicated && inSync < partition.replicas().size())
                || (unavailable && leaderless)
                || (underMinIsr && (leaderless || inSync < minInSync))
                || (atMinIsr && inSync == minInSync);
    }

    private static String topicLine(TopicDescription topic, String overrides) {
        return "Topic: " + topic.name()
                + "\tTopicId: " + topic.topicId()
                + "\tPartitionCount: " + topic.partitions().size()
                + "\tReplicationFactor: " + topic.partitions().get(0).replicas().size()
                + "\tConfigs: " + overrides;
    }

    private static String partitionLine(String topic, TopicPartitionInfo partition) {
        Node leader = partition.leader();
        return "\tTopic: " + topic
                + "\tPartition: " + partition.partition()
                + "\tLeader: " + (leader == null ? "none" : leader.idString())
                + "\tReplicas: " + ids(partition.replicas())
                + "\tIsr: " + ids(partition.isr())
                + "\tElr: N/A\tLastKnownElr: N/A";
    }

    private static String ids(List<Node> brokers) {
        return brokers.stream().map(Node::idString).collect(joining(","));
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }
}
