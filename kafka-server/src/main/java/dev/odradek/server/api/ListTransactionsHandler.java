package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ListTransactionsRequest;
import dev.odradek.protocol.message.ListTransactionsResponse;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.concurrent.CompletableFuture;

/** Lists the transactional ids that this broker coordinates. */
final class ListTransactionsHandler implements ApiHandler<ListTransactionsRequest, ListTransactionsResponse> {
    private final TransactionCoordinator transactions;

    ListTransactionsHandler(TransactionCoordinator transactions) {
        this.transactions = transactions;
    }

    @Override
    public ApiKey api() {
        return ApiKey.LIST_TRANSACTIONS;
    }

    @Override
    public CompletableFuture<ListTransactionsResponse> handle(ListTransactionsRequest request, RequestContext context) {
        return transactions.list(request);
    }

    @Override
    public ListTransactionsResponse refuse(ListTransactionsRequest request, ErrorCode error, int version) {
        return new ListTransactionsResponse().errorCode(error);
    }
}
