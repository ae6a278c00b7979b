package dev.odradek.server.api.security;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateDelegationTokenRequest;
import dev.odradek.protocol.message.CreateDelegationTokenResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Issues a token for the caller, or for a user on whom the caller has CreateTokens. */
record CreateDelegationTokenHandler(TokenHandlers shared)
        implements ApiHandler<CreateDelegationTokenRequest, CreateDelegationTokenResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.CREATE_DELEGATION_TOKEN;
    }

    @Override
    public Permission permission(CreateDelegationTokenRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<CreateDelegationTokenResponse> handle(
            CreateDelegationTokenRequest request, RequestContext context) {
        KafkaPrincipal caller = TokenHandlers.caller(context);
        String ownerName = request.ownerPrincipalName();
        KafkaPrincipal owner = ownerName == null || ownerName.isEmpty()
                ? caller
                : new KafkaPrincipal(Objects.requireNonNullElse(request.ownerPrincipalType(), ""), ownerName);
        if (!owner.equals(caller)) {
            context.access().require(AclOperation.CREATE_TOKENS, ResourceType.USER, owner.toString());
        }
        List<KafkaPrincipal> renewers = request.renewers().stream()
                .map(renewer -> new KafkaPrincipal(renewer.principalType(), renewer.principalName()))
                .toList();
        // An owner is stored as TYPE:NAME, so a colon in its type would make it another's.
        if (owner.getPrincipalType().contains(":")
                || !renewers.stream()
                        .map(KafkaPrincipal::getPrincipalType)
                        .allMatch(KafkaPrincipal.USER_TYPE::equals)) {
            throw new RefusedException(ErrorCode.INVALID_PRINCIPAL_TYPE);
        }
        return shared.tokens()
                .create(owner, caller, renewers, request.maxLifetimeMs())
                .thenApply(CreateDelegationTokenHandler::issued);
    }

    @Override
    public CreateDelegationTokenResponse refuse(CreateDelegationTokenRequest request, ErrorCode error, int version) {
        return new CreateDelegationTokenResponse()
                .errorCode(error)
                .principalType(Objects.requireNonNullElse(request.ownerPrincipalType(), ""))
                .principalName(Objects.requireNonNullElse(request.ownerPrincipalName(), ""))
                .issueTimestampMs(-1)
                .expiryTimestampMs(-1)
                .maxTimestampMs(-1);
    }

    private static CreateDelegationTokenResponse issued(DelegationToken token) {
        TokenInformation info = token.tokenInfo();
        return new CreateDelegationTokenResponse()
                .principalType(info.owner().getPrincipalType())
                .principalName(info.owner().getName())
                .tokenRequesterPrincipalType(info.tokenRequester().getPrincipalType())
                .tokenRequesterPrincipalName(info.tokenRequester().getName())
                .issueTimestampMs(info.issueTimestamp())
                .expiryTimestampMs(info.expiryTimestamp())
                .maxTimestampMs(info.maxTimestamp())
                .tokenId(info.tokenId())
                .hmac(token.hmac());
    }
}
