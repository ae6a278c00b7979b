package dev.odradek.server.api.transaction;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeTransactionsRequest;
import dev.odradek.protocol.message.DescribeTransactionsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.EachEntry;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.concurrent.CompletableFuture;

/** Shows the state of transactional ids that this broker coordinates. */
final class DescribeTransactionsHandler
        implements ApiHandler<DescribeTransactionsRequest, DescribeTransactionsResponse> {
    private final TransactionCoordinator transactions;

    DescribeTransactionsHandler(TransactionCoordinator transactions) {
        this.transactions = transactions;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_TRANSACTIONS;
    }

    @Override
    public Permission permission(DescribeTransactionsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DescribeTransactionsResponse> handle(
            DescribeTransactionsRequest request, RequestContext context) {
        return EachEntry.answer(
                        request.transactionalIds(),
                        id -> describe(id, context.access()),
                        DescribeTransactionsHandler::failure)
                .thenApply(states -> new DescribeTransactionsResponse().transactionStates(states));
    }

    @Override
    public DescribeTransactionsResponse refuse(DescribeTransactionsRequest request, ErrorCode error, int version) {
        return new DescribeTransactionsResponse()
                .transactionStates(request.transactionalIds().stream()
                        .map(id -> failure(id, error))
                        .toList());
    }

    private CompletableFuture<DescribeTransactionsResponse.Transaction> describe(String id, Access access) {
        access.require(DESCRIBE, ResourceType.TRANSACTIONAL_ID, id);
        return transactions
                .describe(id)
                .thenApply(state -> state.topics(state.topics().stream()
                        .filter(topic -> access.allows(DESCRIBE, ResourceType.TOPIC, topic.topic()))
                        .toList()));
    }

    private static DescribeTransactionsResponse.Transaction failure(String id, ErrorCode error) {
        return new DescribeTransactionsResponse.Transaction()
                .transactionalId(id)
                .errorCode(error);
    }
}
