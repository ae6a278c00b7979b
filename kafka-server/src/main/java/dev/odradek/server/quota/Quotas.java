package dev.odradek.server.quota;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.network.Meter;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.support.RateLimit;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds what a client's requests and connections are charged to on this broker. Thread-safe. */
public final class Quotas {
    /** Clients choose their ids. One that is forgotten starts again without debt or credit. */
    private static final int MAX_REMEMBERED = 50_000;

    private static final AttributeKey<Resolved> OF_CONNECTION = AttributeKey.valueOf(Quotas.class, "resolved");

    private record Resolved(
            int edition,
            String user,
            String clientId,
            @Nullable Meter meter) {}

    private final QuotaTable table = new QuotaTable();
    private final long maxCreditMs;

    /** By a digest of who shares them, since a client id may be long. The least recently resolved comes first. */
    private final Map<UUID, RateLimit> limits = new LinkedHashMap<>(16, 0.75f, true);

    private volatile int edition;

    public Quotas(BrokerConfig config) {
        maxCreditMs =
                1000L * config.get(BrokerKeys.QUOTA_WINDOW_NUM) * config.get(BrokerKeys.QUOTA_WINDOW_SIZE_SECONDS);
    }

    /** Takes effect with each connection's next request. */
    synchronized void set(ClientQuotaEntity entity, Map<Quota, Double> values) {
        table.put(entity, values);
        edition++;
    }

    /** Null if the client has no quota. Call it on the connection's event loop. */
    public @Nullable Meter meterFor(RequestContext context) {
        if (table.isEmpty()) {
            return null;
        }
        Attribute<Resolved> kept = context.channel().attr(OF_CONNECTION);
        String user = context.identity().principal().getName();
        Resolved resolved = kept.get();
        if (resolved == null
                || resolved.edition != edition
                || !resolved.clientId.equals(context.clientId())
                || !resolved.user.equals(user)) {
            resolved = resolve(user, context.clientId());
            kept.set(resolved);
        }
        return resolved.meter;
    }

    private synchronized Resolved resolve(String user, String clientId) {
        RateLimit produced = limit(table.forClient(Quota.PRODUCER_BYTE_RATE, user, clientId));
        RateLimit fetched = limit(table.forClient(Quota.CONSUMER_BYTE_RATE, user, clientId));
        RateLimit busy = limit(table.forClient(Quota.REQUEST_PERCENTAGE, user, clientId));
        boolean unlimited = produced == null && fetched == null && busy == null;
        return new Resolved(edition, user, clientId, unlimited ? null : new Allowance(produced, fetched, busy));
    }

    /** How fast this address may connect, or null if it has no quota. */
    public synchronized @Nullable RateLimit connectionRate(InetAddress address) {
        return table.isEmpty() ? null : limit(table.forAddress(address.getHostAddress()));
    }

    private @Nullable RateLimit limit(QuotaTable.@Nullable Match match) {
        if (match == null) {
            return null;
        }
        RateLimit limit = limits.computeIfAbsent(
                UUID.nameUUIDFromBytes(match.sharedBy().getBytes(UTF_8)), digest -> new RateLimit(maxCreditMs));
        if (limits.size() > MAX_REMEMBERED) {
            limits.remove(limits.keySet().iterator().next());
        }
        limit.setRate(match.value());
        return limit;
    }
}
