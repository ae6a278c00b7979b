package dev.odradek.server.api.transaction;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ListTransactionsRequest;
import dev.odradek.protocol.message.ListTransactionsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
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
    public Permission permission(ListTransactionsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<ListTransactionsResponse> handle(ListTransactionsRequest request, RequestContext context) {
        Access access = context.access();
        return transactions
                .list(request)
                .thenApply(all -> all.transactionStates(all.transactionStates().stream()
                        .filter(state ->
                                access.allows(DESCRIBE, ResourceType.TRANSACTIONAL_ID, state.transactionalId()))
                        .toList()));
    }

    @Override
    public ListTransactionsResponse refuse(ListTransactionsRequest request, ErrorCode error, int version) {
        return new ListTransactionsResponse().errorCode(error);
    }
}
