package dev.odradek.embedded;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** One real ZooKeeper server on a free loopback port. */
final class EmbeddedZooKeeper implements AutoCloseable {
    private static final int TICK_MS = 200;
    private static final int UNLIMITED_CONNECTIONS = 0;

    private final ZooKeeperServer server;
    private final ServerCnxnFactory sockets;

    @SuppressWarnings("AddressSelection") // The host is an address, not a name.
    EmbeddedZooKeeper(Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        server = new ZooKeeperServer(folder.toFile(), folder.toFile(), TICK_MS);
        server.setMaxSessionTimeout(Integer.MAX_VALUE);
        // Loading this class of ZooKeeper's replaces the handler, which belongs to the application.
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        sockets = new NIOServerCnxnFactory();
        Thread.setDefaultUncaughtExceptionHandler(handler);
        sockets.configure(new InetSocketAddress(EmbeddedKafka.HOST, 0), UNLIMITED_CONNECTIONS);
        try {
            sockets.startup(server);
        } catch (IOException | InterruptedException e) {
            close();
            throw e;
        }
    }

    String address() {
        return EmbeddedKafka.HOST + ":" + sockets.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        sockets.shutdown();
        server.getTxnLogFactory().close();
    }
}
