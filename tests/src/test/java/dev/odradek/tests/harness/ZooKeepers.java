package dev.odradek.tests.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One ZooKeeper server or an ensemble, started by our script, that allows short sessions. */
public final class ZooKeepers implements AutoCloseable {
    private final List<Server> servers = new ArrayList<>();

    public ZooKeepers(int count, Path folder) {
        Map<String, Object> settings = new LinkedHashMap<>(Map.of(
                "clientPortAddress", "127.0.0.1",
                "tickTime", 200,
                "initLimit", 100,
                "syncLimit", 50,
                "maxSessionTimeout", 60_000));
        for (int id = 1; count > 1 && id <= count; id++) {
            settings.put("server." + id, "127.0.0.1:" + Ports.free() + ":" + Ports.free());
        }
        for (int id = 1; id <= count; id++) {
            int port = Ports.free();
            Path home = folder.resolve("zookeeper-" + id);
            settings.put("clientPort", port);
            settings.put("dataDir", home.resolve("data"));
            Path file = Folders.writeSettings(home.resolve("zoo.cfg"), settings);
            Folders.write(home.resolve("myid"), List.of(String.valueOf(id)));
            servers.add(new Server(
                    id,
                    Map.of(Listener.PLAINTEXT, port),
                    home.resolve("data"),
                    () -> program(file),
                    "ZooKeeper started"));
        }
    }

    private static Program program(Path file) {
        return Jvm.QUICK
                .applyTo(Installation.CHECKOUT.script("zookeeper-server-start.sh", file))
                .env("LOG_DIR", file.resolveSibling("logs"));
    }

    /** Starts those that are not running, and waits until each serves clients. */
    public ZooKeepers start() {
        servers.forEach(Server::launch);
        servers.forEach(Server::start);
        Patience.await("a ZooKeeper quorum")
                .until(() -> servers.stream().allMatch(server -> status(server).contains("Mode: ")));
        return this;
    }

    public List<Server> servers() {
        return servers;
    }

    public String connectString() {
        return servers.stream().map(Server::address).collect(joining(","));
    }

    public Server leader() {
        return Patience.await("a ZooKeeper leader")
                .until(
                        () -> servers.stream()
                                .filter(server -> status(server).contains("Mode: leader"))
                                .findAny()
                                .orElse(null),
                        Objects::nonNull);
    }

    /** The last line that zookeeper-shell.sh prints for a command, which is its answer. */
    public String ask(String... command) {
        return Installation.CHECKOUT
                .script("zookeeper-shell.sh", connectString(), List.of(command))
                .run()
                .assertSucceeded()
                .stdout()
                .lines()
                .reduce("", (earlier, later) -> later);
    }

    private static String status(Server server) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(5_000);
            socket.getOutputStream().write("srvr".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        } catch (IOException down) {
            return "";
        }
    }

    @Override
    public void close() {
        servers.forEach(Server::kill);
    }
}
