package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeTransactionsRequest;
import dev.odradek.protocol.message.DescribeTransactionsResponse;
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
    public CompletableFuture<DescribeTransactionsResponse> handle(
            DescribeTransactionsRequest request, RequestContext context) {
        return EachEntry.answer(
                        request.transactionalIds(), transactions::describe, DescribeTransactionsHandler::failure)
                .thenApply(states -> new DescribeTransactionsResponse().transactionStates(states));
    }

    @Override
    public DescribeTransactionsResponse refuse(DescribeTransactionsRequest request, ErrorCode error, int version) {
        return new DescribeTransactionsResponse()
                .transactionStates(request.transactionalIds().stream()
                        .map(id -> failure(id, error))
                        .toList());
    }

    private static DescribeTransactionsResponse.Transaction failure(String id, ErrorCode error) {
        return new DescribeTransactionsResponse.Transaction()
                .transactionalId(id)
                .errorCode(error);
    }
}
