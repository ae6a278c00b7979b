package dev.odradek.server.zk;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.ConfigProviders;
import dev.odradek.config.PropertiesFile;
import dev.odradek.config.Settings;
import dev.odradek.server.config.ZooKeeperKeys;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.X509Util;
import org.jspecify.annotations.Nullable;

/** How this process proves itself to ZooKeeper, and whether it locks the znodes that it creates. */
public final class ZkSecurity {
    static final String HOW_TO_GET_AN_IDENTITY = "Add a Client section to the JAAS file and name that file in"
            + " KAFKA_OPTS=-D" + ZkJaas.FILE_PROPERTY + "=FILE, or connect over TLS with " + ZooKeeperKeys.KEY_STORE
            + ".";

    private final @Nullable ZkTls tls;
    private final @Nullable String jaasSection;
    private final @Nullable String socket;
    private final boolean locksNodes;

    private ZkSecurity(Settings settings, boolean isTool) {
        tls = asksForTls(settings) ? new ZkTls(settings) : null;
        jaasSection = jaasSection();
        socket = settings.find(ZooKeeperKeys.SOCKET).orElse(null);
        locksNodes = isTool ? hasIdentity() : settings.get(ZooKeeperKeys.SET_ACL);
        if (locksNodes && !hasIdentity()) {
            throw new ConfigException(ZooKeeperKeys.SET_ACL + "=true, but the broker has no identity that could own"
                    + " the znodes. " + HOW_TO_GET_AN_IDENTITY);
        }
    }

    /** Throws a ConfigException for whatever cannot take effect. */
    static ZkSecurity forBroker(Settings settings) {
        return new ZkSecurity(settings, false);
    }

    /** As in Kafka, a tool that has an identity locks what it creates. The file may hold other keys too. */
    public static ZkSecurity forTool(@Nullable Path tlsFile) {
        Map<String, String> given = tlsFile == null ? new HashMap<>() : PropertiesFile.read(tlsFile);
        ConfigProviders.resolveIn(given);
        ZkSecurity security = new ZkSecurity(ZooKeeperKeys.TABLE.parse(given), true);
        if (tlsFile != null && security.tls == null && !given.containsKey(ZooKeeperKeys.TLS.name())) {
            throw new ConfigException(tlsFile + " does not turn TLS on. Add " + ZooKeeperKeys.TLS + "=true.");
        }
        return security;
    }

    private static boolean asksForTls(Settings settings) {
        if (settings.isSet(ZooKeeperKeys.TLS)) {
            return settings.get(ZooKeeperKeys.TLS);
        }
        boolean byProperty = Boolean.getBoolean(ZKClientConfig.SECURE_CLIENT);
        if (!byProperty && (settings.isSet(ZooKeeperKeys.KEY_STORE) || settings.isSet(ZooKeeperKeys.TRUST_STORE))) {
            throw new ConfigException("A store for TLS to ZooKeeper is named, but TLS is off. Set " + ZooKeeperKeys.TLS
                    + " to true, or to false to connect in plain text.");
        }
        return byProperty;
    }

    private static @Nullable String jaasSection() {
        if (!Boolean.parseBoolean(System.getProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "true"))) {
            return null;
        }
        String chosen = System.getProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY);
        String section = chosen == null ? ZKClientConfig.LOGIN_CONTEXT_NAME_KEY_DEFAULT : chosen;
        if (System.getProperty(ZkJaas.FILE_PROPERTY) != null && ZkJaas.prepare(section)) {
            return section;
        }
        if (chosen != null) {
            throw new ConfigException("-D" + ZKClientConfig.LOGIN_CONTEXT_NAME_KEY + " names the section " + chosen
                    + ", but no file in -D" + ZkJaas.FILE_PROPERTY + " has it.");
        }
        return null;
    }

    public boolean logsIn() {
        return jaasSection != null;
    }

    /** For a tool that was told to lock what it creates. Throws a ConfigException if it cannot. */
    public void requireIdentity() {
        if (!hasIdentity()) {
            throw new ConfigException(ZooKeeperKeys.SET_ACL
                    + "=true, but the tool has no identity that could own the znodes. " + HOW_TO_GET_AN_IDENTITY);
        }
    }

    boolean hasIdentity() {
        return jaasSection != null || (tls != null && tls.hasCertificate());
    }

    boolean locksNodes() {
        return locksNodes;
    }

    public ZKClientConfig clientOptions() {
        ZKClientConfig options = tls == null ? new ZKClientConfig() : tls.clientOptions();
        options.setProperty(ZKClientConfig.SECURE_CLIENT, String.valueOf(tls != null));
        options.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, String.valueOf(logsIn()));
        if (jaasSection != null && ZkJaas.usesDigest(jaasSection)) {
            // Only Kerberos uses it. Deriving it looks up the server's name, which TLS would check in place of ours.
            options.setProperty(ZKClientConfig.ZOOKEEPER_SERVER_PRINCIPAL, "zookeeper");
        }
        if (socket != null) {
            options.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, socket);
        }
        // ZooKeeper 3.9 is in this mode unless told otherwise, and then has no DIGEST-MD5.
        options.setProperty(X509Util.FIPS_MODE_PROPERTY, System.getProperty(X509Util.FIPS_MODE_PROPERTY, "false"));
        return options;
    }

    /** What to say after a login has failed. */
    public String explainFailedLogin(String address) {
        return "Cannot log in to ZooKeeper at " + address + " with the JAAS section " + jaasSection + ": "
                + ZkJaas.whyLoginFails(String.valueOf(jaasSection));
    }

    /** What to advise when no session came about. With TLS, this tries a handshake with each server. */
    public String explainSilence(String address) {
        String advice = "Start ZooKeeper, or correct the address.";
        if (tls == null) {
            return advice + " A TLS port needs " + ZooKeeperKeys.TLS + "=true.";
        }
        for (InetSocketAddress server : new ConnectStringParser(address).getServerAddresses()) {
            Optional<String> problem = tls.handshakeProblem(server);
            if (problem.isPresent()) {
                return "TLS with " + server.getHostString() + ":" + server.getPort() + " failed: " + problem.get()
                        + ". Check that this is the secureClientPort, that its certificate names this host, and that"
                        + " each side trusts the other.";
            }
        }
        return advice + " TLS needs its secureClientPort, and usually a key store that it trusts.";
    }
}
