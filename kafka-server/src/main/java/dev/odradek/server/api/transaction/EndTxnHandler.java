package dev.odradek.server.api.transaction;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.EndTxnRequest;
import dev.odradek.protocol.message.EndTxnResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.Producer;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.concurrent.CompletableFuture;

/** Commits or aborts a transaction. */
final class EndTxnHandler implements ApiHandler<EndTxnRequest, EndTxnResponse> {
    private final TransactionCoordinator transactions;

    EndTxnHandler(TransactionCoordinator transactions) {
        this.transactions = transactions;
    }

    @Override
    public ApiKey api() {
        return ApiKey.END_TXN;
    }

    @Override
    public Permission permission(EndTxnRequest request, int version) {
        return Permission.toTransact(request.transactionalId());
    }

    @Override
    public CompletableFuture<EndTxnResponse> handle(EndTxnRequest request, RequestContext context) {
        Producer sender = new Producer(request.producerId(), request.producerEpoch());
        return transactions
                .end(request.transactionalId(), sender, request.committed())
                .thenApply(error -> refuse(request, error, context.version()));
    }

    @Override
    public EndTxnResponse refuse(EndTxnRequest request, ErrorCode error, int version) {
        return new EndTxnResponse().errorCode(Fencing.errorFor(error, api(), version));
    }
}
