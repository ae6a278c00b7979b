package dev.odradek.server.zk;

import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.PasswordKeys;
import java.util.List;
import java.util.Map;

/** Keeps a broker's settings in step with its node under {@code /config/brokers} and with the cluster's defaults. */
public final class StoredBrokerSettings {
    private final ConfigStore store;
    private final BrokerConfig config;
    private final ConfigEntity own;

    private StoredBrokerSettings(ConfigStore store, BrokerConfig config, int brokerId) {
        this.store = store;
        this.config = config;
        this.own = ConfigEntity.broker(brokerId);
    }

    /** What is stored is in force when this returns. Throws a StartupException if it cannot be read, and a ConfigException if a security setting in it cannot be used. */
    public static ConfigStore follow(ZkClient zk, BrokerConfig config, int brokerId) {
        ConfigStore store = new ConfigStore(zk);
        StoredBrokerSettings settings = new StoredBrokerSettings(store, config, brokerId);
        config.startWith(zk.atStart(() -> {
            settings.renewPasswords();
            return store.read(settings.own);
        }));
        store.watch(entity -> {
            if (entity.equals(settings.own) || entity.equals(ConfigEntity.brokerDefaults())) {
                settings.load();
            }
        });
        return zk.atStart(() -> {
            settings.load();
            return store;
        });
    }

    private void renewPasswords() {
        if (config.isSet(PasswordKeys.OLD_SECRET)) {
            Map<String, String> stored = store.read(own);
            if (!config.passwords().renew(stored).equals(stored)) {
                store.update(own, config.passwords()::renew);
            }
        }
    }

    private synchronized void load() {
        Map<ConfigEntity, Map<String, String>> stored = store.read(List.of(ConfigEntity.brokerDefaults(), own));
        config.apply(stored.getOrDefault(ConfigEntity.brokerDefaults(), Map.of()), stored.getOrDefault(own, Map.of()));
    }
}
