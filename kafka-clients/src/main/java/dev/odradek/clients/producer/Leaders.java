package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.Backoff;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.MetadataWatch;
import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The queue of each partition, kept pointing at its leader. Confined to the loop. */
final class Leaders {
    private final DeliveryRules rules;
    private final Backoff backoff;
    private final long maxIdleMs;
    private final Consumer<ClusterLayout> onLayout;
    private final Runnable onChange;
    private final MetadataWatch metadata;
    private final Map<String, List<PartitionQueue>> queues = new HashMap<>();

    /** Idle topics drop out and are not looked up, which would bring a deleted one back. */
    private final Map<String, Long> lastUsedMs = new HashMap<>();

    Leaders(
            ClientSettings settings,
            DeliveryRules rules,
            ClusterLinks links,
            Consumer<ClusterLayout> onLayout,
            Runnable onChange) {
        this.rules = rules;
        this.backoff = links.loop().backoff();
        this.maxIdleMs = settings.get(ProducerKeys.METADATA_MAX_IDLE_MS);
        this.onLayout = onLayout;
        this.onChange = onChange;
        this.metadata = new MetadataWatch(links, settings, this::interest, this::onMetadata);
    }

    PartitionQueue queue(TopicPartition partition) {
        return requireNonNull(queues.get(partition.topic())).get(partition.partition());
    }

    /** A topic that was idle may have gained partitions meanwhile, and its keys would go astray. */
    void noteUse(String topic, long nowMs) {
        if (lastUsedMs.put(topic, nowMs) == null) {
            metadata.refresh();
        }
    }

    /** Takes the answer to a sending thread's own lookup, and keeps its topics fresh. */
    void onLookUp(ClusterLayout cluster, long nowMs) {
        cluster.topics().keySet().forEach(topic -> lastUsedMs.put(topic, nowMs));
        metadata.keepFresh();
        learn(cluster);
    }

    void refresh(String topic, long nowMs) {
        noteUse(topic, nowMs);
        metadata.refresh();
    }

    /** Looks for new leaders while the answer is overdue. */
    void expect(Node broker, CompletableFuture<?> answer) {
        metadata.expect(broker, answer, 0);
    }

    @Nullable
    KafkaException failure() {
        return metadata.failure();
    }

    /** The queues exist before the sending threads hear of the partitions. */
    private void learn(ClusterLayout cluster) {
        cluster.topics().values().stream().filter(TopicLayout::exists).forEach(this::pointAtLeaders);
        onLayout.accept(cluster);
        onChange.run();
    }

    private void pointAtLeaders(TopicLayout topic) {
        List<PartitionQueue> known = queues.computeIfAbsent(topic.name(), name -> new ArrayList<>());
        for (PartitionLayout partition : topic.partitions()) {
            if (partition.index() == known.size()) {
                known.add(new PartitionQueue(rules, backoff));
            }
            known.get(partition.index()).onLeader(partition.leader());
        }
    }

    private MetadataWatch.Interest interest() {
        long nowMs = Deadline.nowMs();
        lastUsedMs.values().removeIf(usedMs -> nowMs - usedMs > maxIdleMs);
        return new MetadataWatch.Interest(Set.copyOf(lastUsedMs.keySet()), true);
    }

    private void onMetadata() {
        learn(metadata.layout());
    }
}
