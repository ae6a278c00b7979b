package dev.odradek.server.token;

import dev.odradek.common.Uuid;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.TokenKeys;
import dev.odradek.server.support.Threads;
import dev.odradek.server.zk.TokenStore;
import dev.odradek.server.zk.ZkClient;
import dev.odradek.server.zk.ZkException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Issues, renews and ends delegation tokens, one call at a time on a thread of its own. Each call sees what any broker
 * has done before it, and its future may fail with a RefusedException.
 */
public final class DelegationTokens implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DelegationTokens.class);

    private final BrokerConfig config;
    private final LongSupplier clockMs;
    private final KnownTokens known;
    private final TokenStore store;
    private final ScheduledExecutorService thread = Threads.timer("tokens");

    DelegationTokens(
            BrokerConfig config, String secret, ZkClient zk, BooleanSupplier isController, LongSupplier clockMs) {
        this.config = config;
        this.clockMs = clockMs;
        known = new KnownTokens(secret);
        store = new TokenStore(zk, known);
        long intervalMs = config.get(TokenKeys.EXPIRY_CHECK_INTERVAL_MS);
        thread.scheduleWithFixedDelay(() -> sweep(isController), intervalMs, intervalMs, TimeUnit.MILLISECONDS);
    }

    /** Returns once all tokens are loaded. Empty if the broker has no secret. */
    public static Optional<DelegationTokens> load(BrokerConfig config, ZkClient zk, BooleanSupplier isController) {
        return TokenKeys.secret(config)
                .map(secret -> new DelegationTokens(config, secret, zk, isController, System::currentTimeMillis));
    }

    /** A {@code lifetimeMs} below 1 asks for the longest. */
    public CompletableFuture<DelegationToken> create(
            KafkaPrincipal owner, KafkaPrincipal requester, List<KafkaPrincipal> renewers, long lifetimeMs) {
        return inTurn(() -> {
            makeRoom();
            long nowMs = clockMs.getAsLong();
            long longestMs = config.get(TokenKeys.MAX_LIFETIME_MS);
            long maxMs = later(nowMs, lifetimeMs > 0 ? Math.min(lifetimeMs, longestMs) : longestMs, Long.MAX_VALUE);
            long expiryMs = later(nowMs, config.get(TokenKeys.EXPIRY_TIME_MS), maxMs);
            String id = Uuid.randomUuid().toString();
            TokenInformation token = new TokenInformation(id, owner, requester, renewers, nowMs, maxMs, expiryMs);
            store.create(token);
            LOG.info("{} created the delegation token {} for {}", requester, id, owner);
            return new DelegationToken(token, known.hmacOf(id));
        });
    }

    /** Gives the new expiry. A negative period stands for the configured one. */
    public CompletableFuture<Long> renew(KafkaPrincipal caller, byte[] hmac, long periodMs) {
        return inTurn(() -> setExpiry(caller, hmac, periodMs < 0 ? config.get(TokenKeys.EXPIRY_TIME_MS) : periodMs));
    }

    /** Gives the new expiry. A negative period removes the token at once. */
    public CompletableFuture<Long> expire(KafkaPrincipal caller, byte[] hmac, long periodMs) {
        return inTurn(() -> {
            if (periodMs >= 0) {
                return setExpiry(caller, hmac, periodMs);
            }
            String id = changeableBy(caller, hmac);
            store.removeIf(id, token -> true);
            LOG.info("{} removed the delegation token {}", caller, id);
            return clockMs.getAsLong();
        });
    }

    /** Oldest first, with the expired ones that have not been removed. */
    public CompletableFuture<List<DelegationToken>> list() {
        return inTurn(() -> known.all().stream()
                .sorted(Comparator.comparingLong(token -> token.tokenInfo().issueTimestamp()))
                .toList());
    }

    /** What the token with this id has, or would have. */
    public byte[] hmacOf(String id) {
        return known.hmacOf(id);
    }

    /** Answers from memory, at once. Empty for a token that has expired. */
    public Optional<TokenInformation> findValid(byte[] hmac) {
        return Optional.ofNullable(known.find(hmac)).filter(token -> !hasExpired(token));
    }

    private <T> CompletableFuture<T> inTurn(Supplier<T> call) {
        return CompletableFuture.supplyAsync(
                () -> {
                    store.catchUp();
                    return call.get();
                },
                thread);
    }

    private long setExpiry(KafkaPrincipal caller, byte[] hmac, long periodMs) {
        TokenInformation changed = store.update(changeableBy(caller, hmac), token -> {
            if (hasExpired(token)) {
                throw new RefusedException(ErrorCode.DELEGATION_TOKEN_EXPIRED);
            }
            return new TokenInformation(
                    token.tokenId(),
                    token.owner(),
                    token.tokenRequester(),
                    token.renewers(),
                    token.issueTimestamp(),
                    token.maxTimestamp(),
                    later(clockMs.getAsLong(), periodMs, token.maxTimestamp()));
        });
        LOG.info(
                "{} set the delegation token {} to expire at {}",
                caller,
                changed.tokenId(),
                Instant.ofEpochMilli(changed.expiryTimestamp()));
        return changed.expiryTimestamp();
    }

    /** The token's id. As in Kafka, neither its requester nor a super user has a say. */
    private String changeableBy(KafkaPrincipal caller, byte[] hmac) {
        TokenInformation token = known.find(hmac);
        if (token == null) {
            throw new RefusedException(ErrorCode.DELEGATION_TOKEN_NOT_FOUND);
        }
        if (!token.owner().equals(caller) && !token.renewers().contains(caller)) {
            throw new RefusedException(ErrorCode.DELEGATION_TOKEN_OWNER_MISMATCH);
        }
        return token.tokenId();
    }

    private void makeRoom() {
        int limit = config.get(TokenKeys.MAX_COUNT);
        if (known.all().size() >= limit) {
            removeExpired();
        }
        if (known.all().size() >= limit) {
            LOG.warn(
                    "Refusing a delegation token, since there are {}. Expire some, or raise {}",
                    limit,
                    TokenKeys.MAX_COUNT);
            throw new RefusedException(ErrorCode.POLICY_VIOLATION);
        }
    }

    private void sweep(BooleanSupplier isController) {
        try {
            if (isController.getAsBoolean()) {
                removeExpired();
            }
        } catch (ZkException e) {
            LOG.warn("Expired delegation tokens are left for the next check: {}", e.toString());
        }
    }

    private void removeExpired() {
        known.all().stream()
                .map(DelegationToken::tokenInfo)
                .filter(this::hasExpired)
                .toList()
                .forEach(token -> store.removeIf(token.tokenId(), this::hasExpired));
    }

    private boolean hasExpired(TokenInformation token) {
        return Math.min(token.expiryTimestamp(), token.maxTimestamp()) <= clockMs.getAsLong();
    }

    /** The sum, up to the limit and without overflow. */
    private static long later(long nowMs, long periodMs, long limitMs) {
        return nowMs + Math.min(periodMs, limitMs - nowMs);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
