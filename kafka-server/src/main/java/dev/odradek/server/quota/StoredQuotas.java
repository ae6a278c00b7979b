package dev.odradek.server.quota;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The quotas in ZooKeeper. Calls block. */
public final class StoredQuotas {
    private static final Logger LOG = LoggerFactory.getLogger(StoredQuotas.class);

    private final ConfigStore store;

    public StoredQuotas(ConfigStore store) {
        this.store = store;
    }

    /** Puts them in force, and from then on every change. */
    public void applyTo(Quotas quotas) {
        store.watch(entity -> QuotaEntities.of(entity).ifPresent(changed -> {
            synchronized (this) {
                enforce(quotas, changed, usable(entity, store.read(entity)));
            }
        }));
        synchronized (this) {
            readAll().forEach((entity, values) -> enforce(quotas, entity, values));
        }
    }

    private static void enforce(Quotas quotas, ClientQuotaEntity entity, Map<Quota, Double> values) {
        if (values.containsKey(Quota.CONTROLLER_MUTATION_RATE)) {
            LOG.warn("The quota {} of {} has no effect", Quota.CONTROLLER_MUTATION_RATE.key(), entity.entries());
        }
        try {
            quotas.set(QuotaEntities.canonical(entity), values);
        } catch (ConfigException e) {
            LOG.warn("Ignoring a stored quota: {}", e.getMessage());
        }
    }

    public Map<ClientQuotaEntity, Map<Quota, Double>> readAll() {
        Map<ClientQuotaEntity, Map<Quota, Double>> all = new LinkedHashMap<>();
        for (ConfigEntity.Type type : List.of(ConfigEntity.Type.USER, ConfigEntity.Type.CLIENT, ConfigEntity.Type.IP)) {
            store.readAll(type)
                    .forEach((entity, values) ->
                            all.put(QuotaEntities.of(entity).orElseThrow(), usable(entity, values)));
        }
        all.values().removeIf(Map::isEmpty);
        return all;
    }

    /** A user's node holds credentials too. */
    private static Map<Quota, Double> usable(ConfigEntity entity, Map<String, String> stored) {
        Map<Quota, Double> values = new EnumMap<>(Quota.class);
        stored.forEach((key, text) -> Quota.find(key).ifPresent(quota -> {
            try {
                values.put(quota, quota.parse(text));
            } catch (ConfigException e) {
                LOG.warn("Ignoring a stored quota of {}: {}", entity, e.getMessage());
            }
        }));
        return values;
    }

    /** Makes all of the changes, or throws a ConfigException and makes none. */
    public void alter(ClientQuotaAlteration alteration, boolean validateOnly) {
        ConfigEntity entity = QuotaEntities.stored(alteration.entity());
        Map<String, @Nullable String> changes = new HashMap<>();
        for (ClientQuotaAlteration.Op op : alteration.ops()) {
            Quota quota = Quota.of(alteration.entity(), op.key());
            if (changes.containsKey(op.key())) {
                throw new ConfigException(op.key() + " is named twice.");
            }
            Double value = op.value();
            if (value != null) {
                // What is stored under a host name can still be removed.
                QuotaEntities.canonical(alteration.entity());
            }
            changes.put(op.key(), value == null ? null : quota.format(value));
        }
        if (!validateOnly) {
            store.update(entity, values -> {
                changes.forEach((key, text) -> values.compute(key, (same, old) -> text));
                return values;
            });
        }
    }
}
