package dev.odradek.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A zoo.cfg or zookeeper.properties file, as ZooKeeper reads it but in UTF-8 and with plainer refusals. */
final class ServerSettings extends QuorumPeerConfig {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSettings.class);
    private static final String ADMIN_SERVER = "admin.enableServer";
    private static final List<String> NUMBERS =
            List.of("clientPort", "secureClientPort", "tickTime", "initLimit", "syncLimit", "maxClientCnxns");

    private final Path file;

    private ServerSettings(Path file) {
        this.file = file;
    }

    static ServerSettings read(Path file) throws IOException {
        var settings = new ServerSettings(file);
        try {
            settings.parse(file.toAbsolutePath().toString());
        } catch (ConfigException e) {
            Throwable reason = e.getCause() == null ? e : e.getCause();
            throw new IOException(file + ": " + reason.getMessage(), e);
        }
        if (settings.getSecureClientPortAddress() != null) {
            ServerSecurity.requireUsableStores();
        }
        return settings;
    }

    @Override
    public void parseProperties(Properties readAsLatin1) throws IOException, ConfigException {
        var properties = new Properties();
        properties.load(new StringReader(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "")));
        for (String key : NUMBERS) {
            String value = properties.getProperty(key, "0").strip();
            if (!value.matches("\\d{1,9}")) {
                throw new ConfigException(key + " is '" + value + "', but must be a number");
            }
        }
        if (Boolean.parseBoolean(properties.getProperty(ADMIN_SERVER, "").strip())) {
            LOG.warn("{} has no effect: ZooKeeper's admin server is not included", ADMIN_SERVER);
        }
        properties.setProperty(ADMIN_SERVER, "false");
        String dataDir = properties.getProperty("dataDir", "").strip();
        if (dataDir.isEmpty()) {
            throw new ConfigException("dataDir is not set. It names the folder for ZooKeeper's data");
        }
        prepare(Path.of(dataDir));
        if (properties.containsKey("requireClientAuthScheme")) {
            LOG.warn("ZooKeeper ignores requireClientAuthScheme. sessionRequireClientSASLAuth=true requires a login");
        }
        ServerSecurity.complete(properties);
        super.parseProperties(properties);
        if (clientAddresses().isEmpty()) {
            throw new ConfigException("clientPort is not set. The usual one is 2181");
        }
    }

    /** The plain one, the one for TLS, or both. */
    List<InetSocketAddress> clientAddresses() {
        return Stream.of(getClientPortAddress(), getSecureClientPortAddress())
                .filter(Objects::nonNull)
                .toList();
    }

    /** ZooKeeper looks for its id among its data, where a file that is shipped cannot be. */
    private void prepare(Path dataDir) throws IOException, ConfigException {
        try {
            Files.createDirectories(dataDir);
        } catch (IOException e) {
            throw new ConfigException("cannot create the dataDir " + dataDir.toAbsolutePath());
        }
        Path shippedId = file.resolveSibling("myid");
        if (Files.exists(shippedId) && Files.notExists(dataDir.resolve("myid"))) {
            Files.copy(shippedId, dataDir.resolve("myid"));
        }
    }

    /** Every address that this server will listen on. */
    List<InetSocketAddress> addresses() throws IOException {
        var addresses = new ArrayList<>(clientAddresses());
        if (isDistributed()) {
            QuorumServer self = getQuorumVerifier().getAllMembers().get(getServerId());
            if (self == null) {
                throw new IOException(
                        "myid is " + getServerId() + ", but " + file + " has no server." + getServerId() + " line");
            }
            addresses.addAll(self.addr.getAllAddresses());
            addresses.addAll(self.electionAddr.getAllAddresses());
        }
        return addresses;
    }
}
