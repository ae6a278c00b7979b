package dev.odradek.clients.internal;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.protocol.ErrorCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A question about partitions, put to their leaders until each has an answer. Any thread may start it. */
public abstract class LeaderCall<V> {
    private final ClusterLinks links;
    private final boolean createMissing;

    protected LeaderCall(ClusterLinks links, boolean createMissing) {
        this.links = links;
        this.createMissing = createMissing;
    }

    /** Sends one request, and hands what it says of each partition to {@code answers}. */
    protected abstract CompletableFuture<Void> ask(
            Node broker, List<TopicPartition> partitions, ClusterLayout layout, Answers<V> answers);

    protected @Nullable Node brokerFor(PartitionLayout partition, ClusterLayout layout) {
        return partition.leader();
    }

    /** A result for each partition, so that one without a leader holds up no other. */
    public final Map<TopicPartition, CompletableFuture<V>> start(
            String doing, Collection<TopicPartition> partitions, Deadline deadline) {
        return links.loop().retryEach(doing, deadline, partitions, open -> {
            Set<String> topics =
                    open.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
            return links.lookUp(topics, createMissing)
                    .thenCompose(layout -> askAll(layout, new Answers<>(open)))
                    .whenComplete((ignored, failure) -> {
                        if (failure != null) {
                            links.preferAnotherBroker();
                        }
                    });
        });
    }

    private CompletableFuture<Void> askAll(ClusterLayout layout, Answers<V> answers) {
        Map<Node, List<TopicPartition>> byBroker = new HashMap<>();
        for (TopicPartition id : answers.open.keySet()) {
            PartitionLayout partition = layout.partition(id);
            Node broker = partition == null ? null : brokerFor(partition, layout);
            if (broker != null) {
                byBroker.computeIfAbsent(broker, node -> new ArrayList<>()).add(id);
            } else {
                TopicLayout topic = layout.topic(id.topic());
                ErrorCode missing = topic.exists() ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : topic.error();
                answers.refuse(id, Errors.of(partition == null ? missing : ErrorCode.LEADER_NOT_AVAILABLE, id));
            }
        }
        return CompletableFuture.allOf(byBroker.entrySet().stream()
                        .map(share -> ask(share.getKey(), share.getValue(), layout, answers))
                        .toArray(CompletableFuture<?>[]::new))
                .thenRun(answers::requireNoPassingFailure);
    }

    /** The answers of one try. A passing error leads to another try, and any other is the partition's result. */
    public static final class Answers<V> {
        private final Map<TopicPartition, CompletableFuture<V>> open;
        private @Nullable ApiException passingFailure;

        private Answers(Map<TopicPartition, CompletableFuture<V>> open) {
            this.open = open;
        }

        public void take(String topic, int index, ErrorCode error, V value) {
            TopicPartition id = new TopicPartition(topic, index);
            if (error == ErrorCode.NONE) {
                requireNonNull(open.get(id)).complete(value);
            } else {
                refuse(id, Errors.of(error, id));
            }
        }

        public void refuse(TopicPartition id, ApiException failure) {
            if (failure instanceof RetriableException) {
                passingFailure = failure;
            } else {
                requireNonNull(open.get(id)).completeExceptionally(failure);
            }
        }

        private void requireNoPassingFailure() {
            if (passingFailure != null) {
                throw passingFailure;
            }
        }
    }
}
