package dev.odradek.server.zk;

import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.support.StartupException;
import java.time.Duration;
import java.util.List;

/** Finds the brokers for a tool that was given only ZooKeeper's address. It writes nothing. */
public final class BrokerDirectory {
    private BrokerDirectory() {}

    /** The live brokers by rising id, perhaps none. Throws a StartupException if ZooKeeper cannot be read. */
    public static List<BrokerInfo> read(String zkConnect, Duration timeout, ZkSecurity security) {
        try (Session session = Session.open(zkConnect, timeout, timeout, security)) {
            return BrokerZnode.readAll(session).stream()
                    .map(RegisteredBroker::info)
                    .toList();
        } catch (ZkException e) {
            throw new StartupException(
                    "Cannot list the brokers in ZooKeeper at " + zkConnect + ": " + e.getMessage(), e);
        }
    }
}
