package dev.odradek.tools.transactions;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DescribeProducersOptions;
import dev.odradek.clients.admin.DescribeProducersResult;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.clients.admin.ListTransactionsOptions;
import dev.odradek.clients.admin.ProducerState;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.clients.admin.TransactionListing;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The transactions that partitions hold open, as their leaders see them or as one chosen broker does. */
public final class OpenTransactions {
    /** A producer with an open transaction in a partition. */
    public record Open(TopicPartition partition, ProducerState producer) {}

    private final Admin admin;
    private final @Nullable Integer brokerId;

    public OpenTransactions(Admin admin, @Nullable Integer brokerId) {
        this.admin = admin;
        this.brokerId = brokerId;
    }

    /** Null stands for all. With a chosen broker, those that it has no replica of are left out unless they are named. */
    public List<TopicPartition> partitions(@Nullable String topic, @Nullable Integer index)
            throws ExecutionException, InterruptedException {
        if (brokerId != null && admin.describeCluster().nodes().get().stream().noneMatch(this::isChosen)) {
            throw new ToolException("Broker " + brokerId + " is not running.");
        }
        MissingTopic.check(admin, topic == null ? List.of() : List.of(topic));
        Collection<String> topics = topic != null
                ? List.of(topic)
                : admin.listTopics(new ListTopicsOptions().listInternal(true))
                        .names()
                        .get();
        List<TopicPartition> found = new ArrayList<>();
        for (TopicDescription description : admin.describeTopics(new TreeSet<>(topics))
                .allTopicNames()
                .get()
                .values()) {
            for (TopicPartitionInfo info : description.partitions()) {
                if (index != null
                        ? index == info.partition()
                        : info.replicas().stream().anyMatch(this::isChosen)) {
                    found.add(new TopicPartition(description.name(), info.partition()));
                }
            }
        }
        if (index != null && found.isEmpty()) {
            throw new ToolException("Topic '" + topic + "' has no partition " + index + ".");
        }
        return found;
    }

    private boolean isChosen(Node broker) {
        return brokerId == null || brokerId == broker.id();
    }

    public List<ProducerState> producersOf(TopicPartition partition) throws ExecutionException, InterruptedException {
        return describe(List.of(partition)).partitionResult(partition).get().activeProducers();
    }

    private DescribeProducersResult describe(List<TopicPartition> partitions) {
        DescribeProducersOptions options = new DescribeProducersOptions();
        return admin.describeProducers(partitions, brokerId == null ? options : options.brokerId(brokerId));
    }

    /**
     * Those last written before {@code idleSinceMs} that no coordinator will end. The partitions are asked again
     * afterwards, since a transaction that ended meanwhile is also unknown to its coordinator.
     */
    public List<Open> hanging(List<TopicPartition> partitions, long idleSinceMs)
            throws ExecutionException, InterruptedException {
        List<Open> suspects = openIn(partitions);
        suspects.removeIf(open -> open.producer.lastTimestamp() > idleSinceMs);
        if (suspects.isEmpty()) {
            return suspects;
        }
        Map<Long, Set<TopicPartition>> coordinated = coordinatedPartitions(
                suspects.stream().map(open -> open.producer.producerId()).toList());
        suspects.removeIf(open ->
                coordinated.getOrDefault(open.producer.producerId(), Set.of()).contains(open.partition));
        suspects.retainAll(
                new HashSet<>(openIn(suspects.stream().map(Open::partition).toList())));
        return suspects;
    }

    private List<Open> openIn(List<TopicPartition> partitions) throws ExecutionException, InterruptedException {
        List<Open> found = new ArrayList<>();
        describe(partitions)
                .all()
                .get()
                .forEach((partition, state) -> state.activeProducers().stream()
                        .filter(producer ->
                                producer.currentTransactionStartOffset().isPresent())
                        .forEach(producer -> found.add(new Open(partition, producer))));
        return found;
    }

    /** By producer id, the partitions to which a coordinator will send markers. */
    private Map<Long, Set<TopicPartition>> coordinatedPartitions(List<Long> producerIds)
            throws ExecutionException, InterruptedException {
        List<String> ids =
                admin
                        .listTransactions(new ListTransactionsOptions().filterProducerIds(producerIds))
                        .all()
                        .get()
                        .stream()
                        .map(TransactionListing::transactionalId)
                        .toList();
        Map<Long, Set<TopicPartition>> partitions = new HashMap<>();
        admin.describeTransactions(ids)
                .all()
                .get()
                .values()
                .forEach(transaction -> partitions.put(transaction.producerId(), transaction.topicPartitions()));
        return partitions;
    }
}
