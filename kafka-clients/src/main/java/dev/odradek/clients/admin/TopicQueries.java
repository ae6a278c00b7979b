package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.Uuid;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.LeaderNotAvailableException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.MetadataRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One call that reads topics, which any broker can answer. */
final class TopicQueries {
    private final ClusterLinks links;
    private final Deadline deadline;

    TopicQueries(ClusterLinks links, Deadline deadline) {
        this.links = links;
        this.deadline = deadline;
    }

    CompletableFuture<Map<String, TopicListing>> list(boolean withInternal) {
        return links.loop()
                .retry(
                        "listing topics",
                        deadline,
                        () -> links.lookUp(null, false).thenApply(layout -> {
                            Map<String, TopicListing> listings = new TreeMap<>();
                            for (TopicLayout topic : layout.topics().values()) {
                                if (withInternal || !topic.internal()) {
                                    listings.put(
                                            topic.name(), new TopicListing(topic.name(), topic.id(), topic.internal()));
                                }
                            }
                            return listings;
                        }));
    }

    Map<String, CompletableFuture<TopicDescription>> describeNames(Collection<String> names, boolean withOperations) {
        return links.loop()
                .retryEach(
                        "describing topics",
                        deadline,
                        names,
                        open -> links.lookUp(open.keySet(), describing(withOperations))
                                .thenAccept(
                                        layout -> open.forEach((name, result) -> settle(layout.topic(name), result))));
    }

    /** Looks among all topics, because brokers take ids in a request only from Kafka 3.1 on. */
    Map<Uuid, CompletableFuture<TopicDescription>> describeIds(Collection<Uuid> ids, boolean withOperations) {
        return links.loop()
                .retryEach(
                        "describing topics",
                        deadline,
                        ids,
                        open -> links.lookUp(null, describing(withOperations)).thenAccept(layout -> {
                            Map<Uuid, TopicLayout> byId = new HashMap<>();
                            layout.topics().values().forEach(topic -> byId.put(topic.id(), topic));
                            byId.remove(Uuid.ZERO_UUID);
                            open.forEach((id, result) -> {
                                TopicLayout topic = byId.get(id);
                                if (topic == null) {
                                    result.completeExceptionally(Errors.of(ErrorCode.UNKNOWN_TOPIC_ID, id));
                                } else {
                                    settle(topic, result);
                                }
                            });
                        }));
    }

    private static MetadataRequest describing(boolean withOperations) {
        return new MetadataRequest().allowAutoTopicCreation(false).includeTopicAuthorizedOperations(withOperations);
    }

    private static void settle(TopicLayout topic, CompletableFuture<TopicDescription> result) {
        try {
            List<TopicPartitionInfo> partitions = topic.checked().partitions().stream()
                    .map(each -> new TopicPartitionInfo(each.index(), each.leader(), each.replicas(), each.isr()))
                    .toList();
            result.complete(new TopicDescription(
                    topic.name(),
                    topic.internal(),
                    partitions,
                    OperationBits.read(topic.authorizedOperations()),
                    topic.id()));
        } catch (ApiException e) {
            if (e instanceof LeaderNotAvailableException) {
                throw e; // The topic is being created, so the next try will see it.
            }
            result.completeExceptionally(e);
        }
    }
}
