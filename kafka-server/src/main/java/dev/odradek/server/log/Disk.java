package dev.odradek.server.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file operations that the log is built from. */
final class Disk {
    static final String TEMPORARY = ".tmp";

    /** Every step of a segment swap goes through one of these, so that a test can stop it anywhere. */
    interface Renamer {
        void rename(Path from, Path to) throws IOException;
    }

    private Disk() {}

    /** Null if there is no such file. */
    static byte @Nullable [] read(Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Null if there is no such file. Any bytes can be read, so damage shows up in parsing. */
    static @Nullable String readText(Path file) throws IOException {
        byte[] bytes = read(file);
        return bytes == null ? null : new String(bytes, ISO_8859_1);
    }

    /** Fills the rest of a buffer; false if the file ends first. */
    static boolean readFully(FileChannel channel, ByteBuffer into, long position) throws IOException {
        long origin = position - into.position();
        while (into.hasRemaining()) {
            if (channel.read(into, origin + into.position()) < 0) {
                return false;
            }
        }
        return true;
    }

    static void writeFully(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    /** Writes at the end of a file, all or nothing: a disk that fills up takes the first part and refuses the rest. */
    static void append(FileChannel channel, ByteBuffer bytes, long end) throws IOException {
        try {
            writeFully(channel, bytes, end);
        } catch (IOException e) {
            channel.truncate(end);
            throw e;
        }
    }

    /** A crash of the process leaves the old contents or the new. */
    static void replace(Path file, byte[] contents) throws IOException {
        Files.move(Files.write(withEnding(file, TEMPORARY), contents), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A loss of power leaves the old contents or the new, and the new once this has returned. */
    static void replaceDurably(Path file, String contents) throws IOException {
        Path temporary = Files.writeString(withEnding(file, TEMPORARY), contents);
        sync(temporary);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        syncParentOf(file);
    }

    /** Makes a name durable. */
    static void syncParentOf(Path path) throws IOException {
        sync(Objects.requireNonNull(path.getParent()));
    }

    /** Also creates the directories above it that are missing. */
    static void createDirectoryDurably(Path path) throws IOException {
        Path absolute = path.toAbsolutePath();
        if (!Files.isDirectory(absolute)) {
            createDirectoryDurably(Objects.requireNonNull(absolute.getParent()));
            syncParentOf(Files.createDirectories(absolute));
        }
    }

    /** Syncs a file or a directory. One that has been deleted has nothing left to lose. */
    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            force(channel, path);
        } catch (NoSuchFileException deleted) {
            return;
        }
    }

    static void sync(List<Path> paths) throws IOException {
        for (Path path : paths) {
            sync(path);
        }
    }

    static void force(FileChannel channel, Path path) throws SyncFailedException {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw new SyncFailedException("Cannot sync " + path + ": " + e);
        }
    }

    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    static Path withEnding(Path file, String ending) {
        return file.resolveSibling(file.getFileName() + ending);
    }

    static List<String> namesIn(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(entry.getFileName().toString()));
        }
        return names;
    }

    /** Deletes a file, or a directory with all that it holds. Links are not followed. */
    static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path) && !Files.isSymbolicLink(path)) {
            for (String name : namesIn(path)) {
                deleteTree(path.resolve(name));
            }
        }
        Files.deleteIfExists(path);
    }
}
