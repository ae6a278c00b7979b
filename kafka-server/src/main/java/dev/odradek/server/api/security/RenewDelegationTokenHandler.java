package dev.odradek.server.api.security;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.RenewDelegationTokenRequest;
import dev.odradek.protocol.message.RenewDelegationTokenResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Extends a token's life for its owner or a renewer, whatever the ACLs say. */
record RenewDelegationTokenHandler(TokenHandlers shared)
        implements ApiHandler<RenewDelegationTokenRequest, RenewDelegationTokenResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.RENEW_DELEGATION_TOKEN;
    }

    @Override
    public Permission permission(RenewDelegationTokenRequest request, int version) {
        return Permission.NONE;
    }

    @Override
    public CompletableFuture<RenewDelegationTokenResponse> handle(
            RenewDelegationTokenRequest request, RequestContext context) {
        KafkaPrincipal caller = TokenHandlers.caller(context);
        return shared.tokens()
                .renew(caller, request.hmac(), request.renewPeriodMs())
                .thenApply(expiryMs -> new RenewDelegationTokenResponse().expiryTimestampMs(expiryMs));
    }

    @Override
    public RenewDelegationTokenResponse refuse(RenewDelegationTokenRequest request, ErrorCode error, int version) {
        return new RenewDelegationTokenResponse().errorCode(error).expiryTimestampMs(-1);
    }
}
