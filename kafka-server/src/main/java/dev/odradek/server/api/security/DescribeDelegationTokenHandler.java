package dev.odradek.server.api.security;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeDelegationTokenRequest;
import dev.odradek.protocol.message.DescribeDelegationTokenResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the tokens that name the caller, and those that ACLs show. Whoever sees a token can log in with it. */
record DescribeDelegationTokenHandler(TokenHandlers shared)
        implements ApiHandler<DescribeDelegationTokenRequest, DescribeDelegationTokenResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_DELEGATION_TOKEN;
    }

    @Override
    public Permission permission(DescribeDelegationTokenRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DescribeDelegationTokenResponse> handle(
            DescribeDelegationTokenRequest request, RequestContext context) {
        KafkaPrincipal caller = TokenHandlers.caller(context);
        Access access = context.access();
        Predicate<TokenInformation> shown = askedFor(request.owners())
                .and(token -> token.ownerOrRenewer(caller)
                        || access.allows(AclOperation.DESCRIBE, ResourceType.DELEGATION_TOKEN, token.tokenId())
                        || access.allows(AclOperation.DESCRIBE_TOKENS, ResourceType.USER, token.ownerAsString()));
        return shared.tokens()
                .list()
                .thenApply(all -> new DescribeDelegationTokenResponse()
                        .tokens(all.stream()
                                .filter(token -> shown.test(token.tokenInfo()))
                                .map(DescribeDelegationTokenHandler::entry)
                                .toList()));
    }

    @Override
    public DescribeDelegationTokenResponse refuse(
            DescribeDelegationTokenRequest request, ErrorCode error, int version) {
        return new DescribeDelegationTokenResponse().errorCode(error);
    }

    private static Predicate<TokenInformation> askedFor(@Nullable List<DescribeDelegationTokenRequest.Owner> owners) {
        if (owners == null) {
            return token -> true;
        }
        Set<KafkaPrincipal> asked = owners.stream()
                .map(owner -> new KafkaPrincipal(owner.principalType(), owner.principalName()))
                .collect(Collectors.toSet());
        return token -> asked.contains(token.owner())
                || asked.contains(token.tokenRequester())
                || token.renewers().stream().anyMatch(asked::contains);
    }

    private static DescribeDelegationTokenResponse.Token entry(DelegationToken token) {
        TokenInformation info = token.tokenInfo();
        return new DescribeDelegationTokenResponse.Token()
                .principalType(info.owner().getPrincipalType())
                .principalName(info.owner().getName())
                .tokenRequesterPrincipalType(info.tokenRequester().getPrincipalType())
                .tokenRequesterPrincipalName(info.tokenRequester().getName())
                .issueTimestamp(info.issueTimestamp())
                .expiryTimestamp(info.expiryTimestamp())
                .maxTimestamp(info.maxTimestamp())
                .tokenId(info.tokenId())
                .hmac(token.hmac())
                .renewers(info.renewers().stream()
                        .map(renewer -> new DescribeDelegationTokenResponse.Renewer()
                                .principalType(renewer.getPrincipalType())
                                .principalName(renewer.getName()))
                        .toList());
    }
}
