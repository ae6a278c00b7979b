package dev.odradek.tools.verify;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.Uuid;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.config.TopicConfig;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A check for each partition of the topics that match, kept in step with the cluster. */
public final class PartitionChecks {
    /** A topic that is created anew under its old name starts afresh. */
    private record Key(Uuid topicId, TopicPartition id) {}

    private record Layout(TopicPartitionInfo info, boolean compacted) {}

    private final Admin admin;
    private final Pattern topics;
    private final Map<Key, PartitionCheck> checks = new LinkedHashMap<>();

    public PartitionChecks(Admin admin, Pattern topics) {
        this.admin = admin;
        this.topics = topics;
    }

    /** If {@code bounded}, each check ends at the present end of its partition. */
    public void start(OffsetSpec from, boolean bounded) throws ExecutionException, InterruptedException {
        Set<String> names = allTopics();
        Map<Key, Layout> layouts = describe(names);
        if (layouts.isEmpty()) {
            throw new ToolException(
                    "No topic matches '" + topics + "'." + Spelling.suggestion(topics.pattern(), names));
        }
        List<TopicPartition> led = new ArrayList<>();
        layouts.forEach((key, layout) -> {
            if (layout.info.leader() != null) {
                led.add(key.id);
            }
        });
        Map<TopicPartition, Long> starts = offsets(led, from);
        Map<TopicPartition, Long> ends = offsets(led, OffsetSpec.latest());
        for (Key key : layouts.keySet()) {
            long end = ends.getOrDefault(key.id, Long.MAX_VALUE);
            long start = starts.getOrDefault(key.id, 0L);
            checks.put(key, new PartitionCheck(key.id, start < 0 ? end : start, bounded ? end : Long.MAX_VALUE));
        }
        adopt(layouts);
    }

    /** Follows moved replicas and deleted topics, and checks new partitions from their beginning. */
    void refresh() throws ExecutionException, InterruptedException {
        adopt(describe(allTopics()));
    }

    private void adopt(Map<Key, Layout> layouts) {
        checks.keySet().retainAll(layouts.keySet());
        layouts.forEach((key, layout) -> checks.computeIfAbsent(
                        key, added -> new PartitionCheck(key.id, 0, Long.MAX_VALUE))
                .onLayout(layout.info.replicas(), layout.compacted));
    }

    Collection<PartitionCheck> all() {
        return checks.values();
    }

    private Set<String> allTopics() throws ExecutionException, InterruptedException {
        return admin.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
    }

    private Map<Key, Layout> describe(Set<String> names) throws ExecutionException, InterruptedException {
        List<String> matching = names.stream().filter(topics.asMatchPredicate()).toList();
        Map<ConfigResource, Config> configs = admin.describeConfigs(
                        matching.stream().map(PartitionChecks::resource).toList())
                .all()
                .get();
        List<TopicDescription> described =
                new ArrayList<>(admin.describeTopics(matching).all().get().values());
        described.sort(Comparator.comparing(TopicDescription::name));
        Map<Key, Layout> layouts = new LinkedHashMap<>();
        for (TopicDescription topic : described) {
            ConfigEntry policy =
                    requireNonNull(configs.get(resource(topic.name()))).get(TopicConfig.CLEANUP_POLICY_CONFIG);
            boolean compacted = policy != null && String.valueOf(policy.value()).contains("compact");
            for (TopicPartitionInfo info : topic.partitions()) {
                layouts.put(
                        new Key(topic.topicId(), new TopicPartition(topic.name(), info.partition())),
                        new Layout(info, compacted));
            }
        }
        return layouts;
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    /** -1 where no record is as late as a time. */
    private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec spec)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        admin.listOffsets(partitions.stream().collect(Collectors.toMap(id -> id, id -> spec)))
                .all()
                .get()
                .forEach((id, found) -> offsets.put(id, found.offset()));
        return offsets;
    }
}
