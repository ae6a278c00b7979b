package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.network.Connection;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateDelegationTokenRequest;
import dev.odradek.protocol.message.CreateDelegationTokenResponse;
import dev.odradek.protocol.message.DescribeDelegationTokenRequest;
import dev.odradek.protocol.message.DescribeDelegationTokenResponse;
import dev.odradek.protocol.message.ExpireDelegationTokenRequest;
import dev.odradek.protocol.message.RenewDelegationTokenRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls about delegation tokens, which any broker serves. */
record TokenCalls(ClusterLinks links, Deadline deadline) {
    private static final int FIRST_VERSION_WITH_OWNER = 3;

    /** If an answer is lost, the call makes a second token, and the first expires unused. */
    KafkaFuture<DelegationToken> create(CreateDelegationTokenOptions options) {
        List<KafkaPrincipal> renewers = List.copyOf(options.renewers());
        var request = new CreateDelegationTokenRequest()
                .ownerPrincipalType(
                        options.owner().map(KafkaPrincipal::getPrincipalType).orElse(null))
                .ownerPrincipalName(options.owner().map(KafkaPrincipal::getName).orElse(null))
                .maxLifetimeMs(options.maxlifeTimeMs())
                .renewers(renewers.stream()
                        .map(renewer -> new CreateDelegationTokenRequest.Renewer()
                                .principalType(renewer.getPrincipalType())
                                .principalName(renewer.getName()))
                        .toList());
        return call("creating a token", () -> links.askAny(broker -> send(broker, request)), response -> {
            checkCreation(response.errorCode());
            KafkaPrincipal owner = new KafkaPrincipal(response.principalType(), response.principalName());
            return new DelegationToken(
                    new TokenInformation(
                            response.tokenId(),
                            owner,
                            requester(
                                    response.tokenRequesterPrincipalType(),
                                    response.tokenRequesterPrincipalName(),
                                    owner),
                            renewers,
                            response.issueTimestampMs(),
                            response.maxTimestampMs(),
                            response.expiryTimestampMs()),
                    response.hmac());
        });
    }

    private CompletableFuture<CreateDelegationTokenResponse> send(
            Connection broker, CreateDelegationTokenRequest request) {
        if (request.ownerPrincipalName() != null
                && broker.version(ApiKey.CREATE_DELEGATION_TOKEN) < FIRST_VERSION_WITH_OWNER) {
            throw new UnsupportedVersionException("This broker makes tokens only for the caller. Name no owner.");
        }
        return broker.send(request, links.requestTimeoutMs());
    }

    /** The response has no room for a message, and these two codes say little without one. */
    private static void checkCreation(ErrorCode error) {
        String failed = "Cannot create the token";
        switch (error) {
            case POLICY_VIOLATION ->
                throw Errors.of(
                        error,
                        failed,
                        failed + ": the cluster holds its delegation.token.max.count. Expire some, or raise that");
            case INVALID_REQUEST ->
                throw Errors.of(error, failed, failed + ": it has too many renewers, or too long names");
            default -> Errors.check(error, failed);
        }
    }

    KafkaFuture<Long> renew(byte[] hmac, long periodMs) {
        var request = new RenewDelegationTokenRequest().hmac(hmac.clone()).renewPeriodMs(periodMs);
        return call("renewing a token", () -> links.sendToAny(request), response -> {
            Errors.check(response.errorCode(), "Cannot renew the token");
            return response.expiryTimestampMs();
        });
    }

    KafkaFuture<Long> expire(byte[] hmac, long periodMs) {
        var request = new ExpireDelegationTokenRequest().hmac(hmac.clone()).expiryTimePeriodMs(periodMs);
        return call("expiring a token", () -> links.sendToAny(request), response -> {
            Errors.check(response.errorCode(), "Cannot expire the token");
            return response.expiryTimestampMs();
        });
    }

    KafkaFuture<List<DelegationToken>> describe(@Nullable List<KafkaPrincipal> owners) {
        var request = new DescribeDelegationTokenRequest()
                .owners(
                        owners == null
                                ? null
                                : owners.stream()
                                        .map(owner -> new DescribeDelegationTokenRequest.Owner()
                                                .principalType(owner.getPrincipalType())
                                                .principalName(owner.getName()))
                                        .toList());
        return call("describing tokens", () -> links.sendToAny(request), response -> {
            Errors.check(response.errorCode(), "Cannot describe tokens");
            return response.tokens().stream().map(TokenCalls::described).toList();
        });
    }

    private static DelegationToken described(DescribeDelegationTokenResponse.Token token) {
        KafkaPrincipal owner = new KafkaPrincipal(token.principalType(), token.principalName());
        return new DelegationToken(
                new TokenInformation(
                        token.tokenId(),
                        owner,
                        requester(token.tokenRequesterPrincipalType(), token.tokenRequesterPrincipalName(), owner),
                        token.renewers().stream()
                                .map(renewer -> new KafkaPrincipal(renewer.principalType(), renewer.principalName()))
                                .toList(),
                        token.issueTimestamp(),
                        token.maxTimestamp(),
                        token.expiryTimestamp()),
                token.hmac());
    }

    /** Older brokers name none, since it is always the owner. */
    private static KafkaPrincipal requester(String type, String name, KafkaPrincipal owner) {
        return type.isEmpty() ? owner : new KafkaPrincipal(type, name);
    }

    private <R, V> KafkaFuture<V> call(String doing, Supplier<CompletableFuture<R>> send, Function<R, V> read) {
        return new KafkaFuture<>(
                links.loop().retry(doing, deadline, () -> send.get().thenApply(read)));
    }
}
