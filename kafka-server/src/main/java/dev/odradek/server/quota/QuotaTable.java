package dev.odradek.server.quota;

import static dev.odradek.common.quota.ClientQuotaEntity.CLIENT_ID;
import static dev.odradek.common.quota.ClientQuotaEntity.IP;
import static dev.odradek.common.quota.ClientQuotaEntity.USER;

import dev.odradek.common.quota.ClientQuotaEntity;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The quotas in force, and which of them applies to whom. One thread writes it, and any reads. */
final class QuotaTable {
    /**
     * @param sharedBy names all who draw on this quota together: a default gives each user or client id its own
     */
    record Match(double value, String sharedBy) {}

    private final Map<ClientQuotaEntity, Map<Quota, Double>> quotas = new ConcurrentHashMap<>();

    void put(ClientQuotaEntity entity, Map<Quota, Double> values) {
        if (values.isEmpty()) {
            quotas.remove(entity);
        } else {
            quotas.put(entity, values);
        }
    }

    boolean isEmpty() {
        return quotas.isEmpty();
    }

    /** The most specific entry wins, for each kind of quota by itself. */
    @Nullable
    Match forClient(Quota quota, String user, String clientId) {
        Map<String, String> names = Map.of(USER, user, CLIENT_ID, clientId);
        return first(
                quota,
                names,
                List.of(
                        pair(user, clientId),
                        pair(user, null),
                        single(USER, user),
                        pair(null, clientId),
                        pair(null, null),
                        single(USER, null),
                        single(CLIENT_ID, clientId),
                        single(CLIENT_ID, null)));
    }

    @Nullable
    Match forAddress(String address) {
        return first(
                Quota.CONNECTION_CREATION_RATE, Map.of(IP, address), List.of(single(IP, address), single(IP, null)));
    }

    private @Nullable Match first(Quota quota, Map<String, String> names, List<ClientQuotaEntity> candidates) {
        for (ClientQuotaEntity entity : candidates) {
            Double value = quotas.getOrDefault(entity, Map.of()).get(quota);
            if (value != null) {
                StringBuilder sharedBy = new StringBuilder(quota.name());
                for (String type : List.of(USER, CLIENT_ID, IP)) {
                    String name = entity.entries().containsKey(type) ? names.get(type) : null;
                    sharedBy.append(name == null ? "/" : "/" + name.length() + ":" + name);
                }
                return new Match(value, sharedBy.toString());
            }
        }
        return null;
    }

    static ClientQuotaEntity single(String type, @Nullable String name) {
        return new ClientQuotaEntity(Collections.<String, @Nullable String>singletonMap(type, name));
    }

    static ClientQuotaEntity pair(@Nullable String user, @Nullable String clientId) {
        Map<String, @Nullable String> names = new HashMap<>();
        names.put(USER, user);
        names.put(CLIENT_ID, clientId);
        return new ClientQuotaEntity(names);
    }
}
