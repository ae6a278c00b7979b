package dev.odradek.server.zk;

import dev.odradek.server.config.BrokerKeys;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rate that is stored for one broker's moves between its log directories. */
public record MoveThrottle(ConfigStore configs, int brokerId) {
    private static final Logger LOG = LoggerFactory.getLogger(MoveThrottle.class);

    /** It blocks. A rate for the whole cluster, or from the broker's file, is a standing rule and stays. */
    public void remove() {
        String key = BrokerKeys.REPLICA_ALTER_LOG_DIRS_IO_MAX_BYTES_PER_SECOND.name();
        ConfigEntity broker = ConfigEntity.broker(brokerId);
        try {
            if (configs.read(broker).containsKey(key)) {
                configs.update(broker, values -> {
                    values.remove(key);
                    return values;
                });
                LOG.info("Removed this broker's {}, since its last move has ended", key);
            }
        } catch (ZkException e) {
            LOG.warn("Could not remove this broker's {}; delete it with kafka-configs.sh: {}", key, e.getMessage());
        }
    }
}
