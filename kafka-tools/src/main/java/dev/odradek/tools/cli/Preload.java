package dev.odradek.tools.cli;

import dev.odradek.clients.admin.Admin;
import dev.odradek.network.Transport;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;

/** Loads the client on a second core while picocli reads the command line. Each takes about a third of a short command. */
final class Preload {
    private CompletableFuture<?> done = CompletableFuture.allOf();

    /** Call before picocli or Netty is first used. */
    void start() {
        // Each of these spares the loading of something that no tool uses.
        Properties properties = System.getProperties();
        properties.putIfAbsent("picocli.converters.excludes", "java.sql.*,java.time.*");
        properties.putIfAbsent("io.netty.allocator.type", "pooled");
        properties.putIfAbsent("io.netty.jfr.enabled", "false");
        // A few connections gain nothing from a native library that must first be unpacked, or from several pools.
        properties.putIfAbsent("io.netty.transport.noNative", "true");
        properties.putIfAbsent("io.netty.allocator.numDirectArenas", "1");
        done = CompletableFuture.runAsync(Preload::load, task -> new Thread(task, "preload").start());
    }

    /** Call before using the client: two threads that initialize Netty's classes at once could deadlock. */
    void await() {
        done.join();
    }

    private static void load() {
        // A client connects only once it is asked something.
        Admin.create(Map.of("bootstrap.servers", "localhost:9092", "client.id", "preload"))
                .close();
        Transport.preload();
    }
}
