package dev.odradek.server.api.settings;

import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.zk.ConfigStore;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** The handlers of the APIs for settings and features. */
public final class ConfigHandlers {
    private ConfigHandlers() {}

    /** {@code blocking} may wait long for ZooKeeper, so it should not be what reads records. */
    public static List<ApiHandler<?, ?>> of(
            BrokerConfig config,
            int brokerId,
            MetadataCache metadata,
            ConfigStore store,
            BooleanSupplier isController,
            Executor blocking) {
        ConfigChanges changes = new ConfigChanges(config, brokerId, store);
        return List.of(
                new DescribeConfigsHandler(config, brokerId, metadata, store, blocking),
                new AlterConfigsHandler(changes, blocking),
                new IncrementalAlterConfigsHandler(changes, blocking),
                new DescribeUserScramCredentialsHandler(store, blocking),
                new AlterUserScramCredentialsHandler(store, blocking),
                new UpdateFeaturesHandler(isController));
    }
}
