package dev.odradek.tools.mirror;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.common.errors.TopicExistsException;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Creates the topics that the target lacks, and knows how many partitions each has there. Thread-safe. */
final class TargetTopics {
    private static final String TIMESTAMP_TYPE = "message.timestamp.type";
    private static final long PATIENCE_MS = 60_000;
    private static final long LOOK_AGAIN_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** What decides which records a topic takes and keeps. The other settings belong to their cluster. */
    private static final Set<String> COPIED_KEYS = Set.of(
            "cleanup.policy",
            "compression.type",
            "delete.retention.ms",
            "max.compaction.lag.ms",
            "max.message.bytes",
            "min.compaction.lag.ms",
            "retention.bytes",
            "retention.ms",
            "segment.bytes",
            "segment.ms");

    private record Counts(int source, int target) {}

    private final Admin source;
    private final Admin target;
    private final Consumer<String> warn;
    private final Map<String, Counts> known = new ConcurrentHashMap<>();

    TargetTopics(Admin source, Admin target, Consumer<String> warn) {
        this.source = source;
        this.target = target;
        this.warn = warn;
    }

    int partitionCount(String topic) {
        Counts counts = known.get(topic);
        return counts != null ? counts.target : awaitKnown(topic).target;
    }

    private Counts awaitKnown(String topic) {
        Deadline deadline = Deadline.after(PATIENCE_MS);
        for (prepare(Set.of(topic)); !known.containsKey(topic); prepare(Set.of(topic))) {
            if (deadline.hasPassed()) {
                throw new ToolException("Topic '" + topic + "' was deleted while it was being copied.");
            }
            LockSupport.parkNanos(LOOK_AGAIN_NS);
        }
        return requireNonNull(known.get(topic));
    }

    /** A topic that a broker has yet to hear of is left for {@link #partitionCount}. */
    synchronized void prepare(Set<String> topics) {
        Map<String, Integer> atSource = partitionCounts(source, topics, "source");
        Map<String, Integer> atTarget = partitionCounts(target, atSource.keySet(), "target");
        warnOfLostTimestamps(atTarget.keySet().stream()
                .filter(topic -> !known.containsKey(topic))
                .toList());
        Map<String, Integer> missing = new HashMap<>(atSource);
        missing.keySet().removeAll(atTarget.keySet());
        atTarget.putAll(create(missing));
        atTarget.forEach((topic, count) -> learn(topic, new Counts(requireNonNull(atSource.get(topic)), count)));
    }

    private void learn(String topic, Counts counts) {
        if (!counts.equals(known.put(topic, counts)) && counts.source != counts.target) {
            warn.accept("Topic '" + topic + "' has " + counts.source + " partitions at the source and " + counts.target
                    + " at the target, so a key may not be in the partition that its hash gives there.");
        }
    }

    private void warnOfLostTimestamps(List<String> topics) {
        configs(target, topics, "target").forEach((topic, config) -> {
            ConfigEntry type = config.get(TIMESTAMP_TYPE);
            if (type != null && "LogAppendTime".equals(type.value())) {
                warn.accept("The target replaces the timestamps of topic '" + topic + "'. To keep them, set its "
                        + TIMESTAMP_TYPE + " to CreateTime.");
            }
        });
    }

    /** Returns those that this call created. */
    private Map<String, Integer> create(Map<String, Integer> partitionCounts) {
        List<NewTopic> wanted = new ArrayList<>();
        configs(source, partitionCounts.keySet(), "source")
                .forEach((topic, config) -> wanted.add(
                        new NewTopic(topic, Optional.of(requireNonNull(partitionCounts.get(topic))), Optional.empty())
                                .configs(settingsLike(config))));
        Map<String, Integer> created = new HashMap<>();
        target.createTopics(wanted).values().forEach((topic, outcome) -> {
            KafkaFuture<Integer> count = outcome.thenApply(done -> requireNonNull(partitionCounts.get(topic)));
            await(count, "create topic '" + topic + "' at the target").ifPresent(n -> created.put(topic, n));
        });
        return created;
    }

    private static Map<String, String> settingsLike(Config original) {
        Map<String, String> settings = new HashMap<>(Map.of(TIMESTAMP_TYPE, "CreateTime"));
        for (ConfigEntry entry : original.entries()) {
            if (entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG && COPIED_KEYS.contains(entry.name())) {
                settings.put(entry.name(), requireNonNull(entry.value()));
            }
        }
        return settings;
    }

    private static Map<String, Integer> partitionCounts(Admin cluster, Set<String> topics, String side) {
        Map<String, Integer> counts = new HashMap<>();
        cluster.describeTopics(topics)
                .values()
                .forEach((topic, answer) -> await(answer, "look up topic '" + topic + "' at the " + side)
                        .ifPresent(found -> counts.put(topic, found.partitions().size())));
        return counts;
    }

    private static Map<String, Config> configs(Admin cluster, Collection<String> topics, String side) {
        Map<String, Config> configs = new HashMap<>();
        cluster.describeConfigs(topics.stream()
                        .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                        .toList())
                .values()
                .forEach((topic, answer) -> await(answer, "read the settings of '" + topic.name() + "' at the " + side)
                        .ifPresent(config -> configs.put(topic.name(), config)));
        return configs;
    }

    /** Empty if the topic is not there, or is there already. */
    private static <T> Optional<T> await(KafkaFuture<T> answer, String task) {
        try {
            return Optional.of(answer.get());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException
                    || e.getCause() instanceof TopicExistsException) {
                return Optional.empty();
            }
            throw new ToolException("Cannot " + task + ": " + Tool.describe(e), e);
        }
    }
}
