package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Node;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeTransactionsRequest;
import dev.odradek.protocol.message.DescribeTransactionsResponse;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.ListTransactionsRequest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The calls that go to the coordinators of transactions. */
final class TransactionCalls {
    private static final int FIRST_VERSION_WITH_DURATION = 1;

    private final ClusterLinks links;
    private final Deadline deadline;

    TransactionCalls(ClusterLinks links, Deadline deadline) {
        this.links = links;
        this.deadline = deadline;
    }

    CompletableFuture<TransactionDescription> describe(String transactionalId) {
        CoordinatorLink coordinator = CoordinatorLink.ofTransactions(links, transactionalId);
        DescribeTransactionsRequest request =
                new DescribeTransactionsRequest().transactionalIds(List.of(transactionalId));
        return links.loop()
                .retry(
                        "describing transactional id '" + transactionalId + "'",
                        deadline,
                        () -> coordinator
                                .located()
                                .thenCompose(node -> coordinator
                                        .send(request, links.requestTimeoutMs())
                                        .thenApply(response -> {
                                            DescribeTransactionsResponse.Transaction answer =
                                                    response.transactionStates().get(0);
                                            coordinator.check(answer.errorCode());
                                            return read(node, answer);
                                        })));
    }

    private static TransactionDescription read(Node coordinator, DescribeTransactionsResponse.Transaction answer) {
        return new TransactionDescription(
                coordinator.id(),
                TransactionState.parse(answer.transactionState()),
                answer.producerId(),
                answer.producerEpoch(),
                answer.transactionTimeoutMs(),
                answer.transactionStartTimeMs() < 0
                        ? OptionalLong.empty()
                        : OptionalLong.of(answer.transactionStartTimeMs()),
                Set.copyOf(ByTopic.flatten(
                        answer.topics(),
                        DescribeTransactionsResponse.Topic::topic,
                        DescribeTransactionsResponse.Topic::partitions)));
    }

    /** Takes the next epoch, as a new producer would. No transaction runs under it, so any timeout will do. */
    CompletableFuture<FenceProducersResult.Successor> fence(String transactionalId) {
        CoordinatorLink coordinator = CoordinatorLink.ofTransactions(links, transactionalId);
        InitProducerIdRequest request = new InitProducerIdRequest()
                .transactionalId(transactionalId)
                .transactionTimeoutMs(links.requestTimeoutMs());
        return links.loop()
                .retry(
                        "fencing transactional id '" + transactionalId + "'",
                        deadline,
                        () -> coordinator
                                .send(request, links.requestTimeoutMs())
                                .thenApply(response -> {
                                    coordinator.check(response.errorCode());
                                    return new FenceProducersResult.Successor(
                                            response.producerId(), (short) response.producerEpoch());
                                }));
    }

    /** Each broker knows only the ids that it coordinates, so all are asked. */
    CompletableFuture<Map<Integer, KafkaFuture<Collection<TransactionListing>>>> list(ListTransactionsOptions options) {
        ListTransactionsRequest request = new ListTransactionsRequest()
                .stateFilters(
                        options.filteredStates().stream().map(Object::toString).toList())
                .producerIdFilters(List.copyOf(options.filteredProducerIds()))
                .durationFilter(Math.max(-1, options.filteredDuration()));
        return links.loop()
                .retry("looking up the brokers", deadline, () -> links.lookUp(List.of(), false))
                .thenApply(layout -> {
                    Map<Integer, KafkaFuture<Collection<TransactionListing>>> byBroker = new TreeMap<>();
                    layout.brokers()
                            .forEach((id, broker) -> byBroker.put(
                                    id,
                                    new KafkaFuture<>(links.loop()
                                            .retry(
                                                    "listing the transactions of broker " + id,
                                                    deadline,
                                                    () -> list(broker, request)))));
                    return byBroker;
                });
    }

    private CompletableFuture<Collection<TransactionListing>> list(Node broker, ListTransactionsRequest request) {
        return links.link(broker, ClusterLinks.Lane.CONTROL)
                .call(connection -> {
                    if (request.durationFilter() >= 0
                            && connection.version(ApiKey.LIST_TRANSACTIONS) < FIRST_VERSION_WITH_DURATION) {
                        throw new UnsupportedVersionException(
                                "Broker " + broker.id() + " is too old to list transactions by duration");
                    }
                    return connection.send(request, links.requestTimeoutMs());
                })
                .thenApply(response -> {
                    Errors.check(response.errorCode(), "Broker " + broker.id());
                    return response.transactionStates().stream()
                            .map(found -> new TransactionListing(
                                    found.transactionalId(),
                                    found.producerId(),
                                    TransactionState.parse(found.transactionState())))
                            .toList();
                });
    }
}
