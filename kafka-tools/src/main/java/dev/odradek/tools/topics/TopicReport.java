package dev.odradek.tools.topics;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.ListPartitionReassignmentsOptions;
import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.tools.cli.Tool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What {@code --describe} prints, with the options that narrow it. */
public final class TopicReport {
    private static final int CONTROLLER_TIMEOUT_MS = 5_000;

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

    /** A topic with the settings that are not the default, and those of its partitions that were asked for. */
    public record Described(
            String topic,
            String topicId,
            int partitionCount,
            int replicationFactor,
            Map<String, String> configs,
            List<Placement> partitions) {}

    /** Those of {@code topics} that the options pick. */
    public List<Described> read(Admin admin, List<String> topics, Consumer<String> warn)
            throws ExecutionException, InterruptedException {
        KafkaFuture<Map<ConfigResource, Config>> configs = admin.describeConfigs(
                        topics.stream().map(TopicReport::resource).toList())
                .all();
        Map<String, TopicDescription> descriptions =
                admin.describeTopics(topics).allTopicNames().get();
        Map<TopicPartition, PartitionReassignment> moves = moves(admin, warn);
        List<Described> picked = new ArrayList<>();
        for (String topic : topics) {
            pick(
                            requireNonNull(descriptions.get(topic)),
                            requireNonNull(configs.get().get(resource(topic))),
                            moves)
                    .ifPresent(picked::add);
        }
        return picked;
    }

    /** Topics are often described because a broker has died, so a missing controller holds up the rest only briefly. */
    private static Map<TopicPartition, PartitionReassignment> moves(Admin admin, Consumer<String> warn)
            throws InterruptedException {
        try {
            return admin.listPartitionReassignments(
                            new ListPartitionReassignmentsOptions().timeoutMs(CONTROLLER_TIMEOUT_MS))
                    .reassignments()
                    .get();
        } catch (ExecutionException e) {
            warn.accept("moves under way are not shown: " + Tool.describe(e));
            return Map.of();
        }
    }

    Optional<Described> pick(TopicDescription topic, Config config, Map<TopicPartition, PartitionReassignment> moves) {
        // Kafka prints the settings in the order of a HashMap of them all, and scripts compare whole lines.
        Map<String, ConfigEntry> settings = new HashMap<>();
        config.entries().forEach(entry -> settings.put(entry.name(), entry));
        Map<String, String> overrides = new LinkedHashMap<>();
        settings.values().stream()
                .filter(entry -> !entry.isDefault())
                .forEach(entry -> overrides.put(entry.name(), entry.value()));

        List<Placement> all = Placement.allOf(topic, moves);
        int minIsr = Placement.minIsrOf(config);
        List<Placement> wanted = all.stream()
                .filter(partition -> !withOverrides && isWanted(partition, minIsr))
                .toList();
        if (withOverrides ? overrides.isEmpty() : wanted.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Described(
                topic.name(),
                topic.topicId().toString(),
                all.size(),
                all.get(0).replicationFactor(),
                overrides,
                wanted));
    }

    public List<String> lines(Described topic) {
        List<String> lines = new ArrayList<>();
        if (withOverrides || !isNarrowed()) {
            lines.add(topicLine(topic));
        }
        topic.partitions.forEach(partition -> lines.add(partitionLine(partition)));
        return lines;
    }

    private boolean isNarrowed() {
        return underReplicated || unavailable || underMinIsr || atMinIsr;
    }

    private boolean isWanted(Placement partition, int minIsr) {
        int inSync = partition.isr().size();
        boolean leaderless = partition.leader() == null;
        return !isNarrowed()
                || (underReplicated && partition.underReplicated())
                || (unavailable && leaderless)
                || (underMinIsr && (leaderless || inSync < minIsr))
                || (atMinIsr && inSync == minIsr);
    }

    private static String topicLine(Described topic) {
        return "Topic: " + topic.topic
                + "\tTopicId: " + topic.topicId
                + "\tPartitionCount: " + topic.partitionCount
                + "\tReplicationFactor: " + topic.replicationFactor
                + "\tConfigs: " + commaSeparated(topic.configs.entrySet());
    }

    private static String partitionLine(Placement partition) {
        String move = "\tAdding Replicas: " + commaSeparated(partition.addingReplicas()) + "\tRemoving Replicas: "
                + commaSeparated(partition.removingReplicas());
        return "\tTopic: " + partition.topic()
                + "\tPartition: " + partition.partition()
                + "\tLeader: " + Objects.toString(partition.leader(), "none")
                + "\tReplicas: " + commaSeparated(partition.replicas())
                + "\tIsr: " + commaSeparated(partition.isr())
                + (partition.moving() ? move : "")
                + "\tElr: N/A\tLastKnownElr: N/A";
    }

    private static String commaSeparated(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(","));
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }
}
