package dev.odradek.server.api.security;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ExpireDelegationTokenRequest;
import dev.odradek.protocol.message.ExpireDelegationTokenResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Shortens or ends a token's life for its owner or a renewer, whatever the ACLs say. */
record ExpireDelegationTokenHandler(TokenHandlers shared)
        implements ApiHandler<ExpireDelegationTokenRequest, ExpireDelegationTokenResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.EXPIRE_DELEGATION_TOKEN;
    }

    @Override
    public Permission permission(ExpireDelegationTokenRequest request, int version) {
        return Permission.NONE;
    }

    @Override
    public CompletableFuture<ExpireDelegationTokenResponse> handle(
            ExpireDelegationTokenRequest request, RequestContext context) {
        KafkaPrincipal caller = TokenHandlers.caller(context);
        return shared.tokens()
                .expire(caller, request.hmac(), request.expiryTimePeriodMs())
                .thenApply(expiryMs -> new ExpireDelegationTokenResponse().expiryTimestampMs(expiryMs));
    }

    @Override
    public ExpireDelegationTokenResponse refuse(ExpireDelegationTokenRequest request, ErrorCode error, int version) {
        return new ExpireDelegationTokenResponse().errorCode(error).expiryTimestampMs(-1);
    }
}
