package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.odradek.server.support.StartupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps other brokers out of a log directory, by the same lock on the same file as Apache Kafka. */
final class DirectoryLock {
    /** Closing any descriptor of a file drops the process's lock on it, so a rival in this JVM must not open it. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private DirectoryLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static DirectoryLock acquire(Path directory) throws IOException {
        Path file = directory.toRealPath().resolve(".lock");
        if (HELD.add(file)) {
            FileChannel channel = null;
            boolean locked = false;
            try {
                channel = FileChannel.open(file, CREATE, WRITE);
                locked = channel.tryLock() != null;
                if (locked) {
                    return new DirectoryLock(file, channel);
                }
            } finally {
                if (!locked) {
                    HELD.remove(file);
                    if (channel != null) {
                        channel.close();
                    }
                }
            }
        }
        throw new StartupException("The log directory " + directory
                + " is locked by another broker. Stop that one, or give this one its own log.dirs.");
    }

    void release() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        } finally {
            HELD.remove(file);
        }
    }
}
