package dev.odradek.zookeeper;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.DatadirCleanupManager;
import org.apache.zookeeper.server.ServerConfig;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.apache.zookeeper.server.admin.AdminServer.AdminServerException;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs Apache ZooKeeper's server, alone or as one of an ensemble, and reports a failed start in one line. */
public final class ZooKeeperServerCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperServerCommand.class);

    private ZooKeeperServerCommand() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            exit("Usage: zookeeper-server-start.sh [-daemon] zookeeper.properties");
        }
        try {
            run(ServerSettings.read(Path.of(args[0])));
            exit("ZooKeeper stopped after an error. Its log has the cause.");
        } catch (AccessDeniedException e) {
            exit("ZooKeeper cannot start: no permission to use " + e.getFile());
        } catch (IOException | AdminServerException | RuntimeException e) {
            exit("ZooKeeper cannot start: " + e.getMessage());
        }
    }

    /** Returns only if the server fails: a signal ends the process, whose every write is already on disk. */
    private static void run(ServerSettings settings) throws IOException, AdminServerException {
        for (InetSocketAddress address : settings.addresses()) {
            requireFree(address);
        }
        Path dataDir = settings.getDataDir().toPath().toAbsolutePath();
        try (FileChannel lock = FileChannel.open(dataDir.resolve(".lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                throw new IOException("another server is using " + dataDir + ". Stop it, or change dataDir.");
            }
            new DatadirCleanupManager(
                            settings.getDataDir(),
                            settings.getDataLogDir(),
                            settings.getSnapRetainCount(),
                            settings.getPurgeInterval())
                    .start();
            List<String> names = settings.clientAddresses().stream()
                    .map(ZooKeeperServerCommand::name)
                    .toList();
            Runnable announce =
                    () -> LOG.info("ZooKeeper started on {}, with data in {}", String.join(" and ", names), dataDir);
            if (settings.isDistributed()) {
                runInEnsemble(settings, announce);
            } else {
                runAlone(settings, announce);
            }
        }
    }

    /** ZooKeeper binds some of its ports late and on other threads, where a failure is only logged. */
    private static void requireFree(InetSocketAddress address) throws IOException {
        try (var socket = new ServerSocket()) {
            socket.bind(address);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on %s (%s). Stop the program that has the port, or choose another."
                            .formatted(name(address), e.getMessage()),
                    e);
        }
    }

    private static void runAlone(ServerSettings settings, Runnable announce) throws IOException, AdminServerException {
        var config = new ServerConfig();
        config.readFrom(settings);
        new ZooKeeperServerMain() {
            @Override
            protected void serverStarted() {
                announce.run();
            }
        }.runFromConfig(config);
    }

    /** Announces the start before there is a quorum, so that the servers can be started one after the other. */
    private static void runInEnsemble(ServerSettings settings, Runnable announce)
            throws IOException, AdminServerException {
        new QuorumPeerMain() {
            @Override
            protected QuorumPeer getQuorumPeer() throws SaslException {
                return new QuorumPeer() {
                    @Override
                    public synchronized void start() {
                        super.start();
                        announce.run();
                    }
                };
            }
        }.runFromConfig(settings);
    }

    private static String name(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    private static void exit(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
