package dev.odradek.zookeeper;

import dev.odradek.server.zk.ZkJaas;
import java.io.IOException;
import java.util.Properties;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.ZKConfig;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.auth.SASLAuthenticationProvider;

/** Makes a server's SASL and TLS settings work as they are written, or fail at its start. */
final class ServerSecurity {
    private ServerSecurity() {}

    /** Adds what ZooKeeper needs besides a secureClientPort or a Server section, where the operator has not chosen. */
    static void complete(Properties settings) {
        // ZooKeeper 3.9 is in this mode unless told otherwise, and then has no DIGEST-MD5.
        offer(settings, "fips-mode", "false");
        if (settings.containsKey("secureClientPort")) {
            offer(settings, "serverCnxnFactory", NettyServerCnxnFactory.class.getName());
        }
        String sectionKey = "sasl.serverconfig";
        String section = settings.getProperty(sectionKey, System.getProperty("zookeeper." + sectionKey, "Server"));
        if (System.getProperty(ZkJaas.FILE_PROPERTY) != null && ZkJaas.prepare(section.strip())) {
            offer(settings, "authProvider.sasl", SASLAuthenticationProvider.class.getName());
        }
    }

    /** ZooKeeper itself would start, and then drop every connection. */
    static void requireUsableStores() throws IOException {
        try (var stores = new ClientX509Util()) {
            stores.createNettySslContextForServer(new ZKConfig());
        } catch (X509Exception e) {
            throw new IOException(
                    "secureClientPort needs usable ssl.keyStore.* and ssl.trustStore.* settings: "
                            + (e.getCause() == null ? e : e.getCause()).getMessage(),
                    e);
        }
    }

    private static void offer(Properties settings, String key, String value) {
        if (System.getProperty("zookeeper." + key) == null) {
            settings.putIfAbsent(key, value);
        }
    }
}
