package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What has been written in a partition's directory and waits to become durable, together with that of many others. */
final class UnsyncedFolder {
    private final Path path;
    private final List<Path> written = new ArrayList<>();
    private final List<Path> replaced = new ArrayList<>();

    UnsyncedFolder(Path path) {
        this.path = path;
    }

    void add(List<Path> files) {
        written.addAll(files);
    }

    /** As {@link Disk#replaceDurably}, but the file has its old contents until {@link #commit}. */
    void replace(String name, String contents) throws IOException {
        Path file = path.resolve(name);
        written.add(Files.writeString(Disk.withEnding(file, Disk.TEMPORARY), contents));
        replaced.add(file);
    }

    /**
     * Takes all folders through one step before the next. Neighbours share blocks of the file system, which a change
     * between any two syncs would have it write over and over.
     */
    static void commit(Collection<UnsyncedFolder> folders) throws IOException {
        Chores.inParallel(folders, Chores.SYNC_THREADS, folder -> Disk.sync(folder.written));
        for (UnsyncedFolder folder : folders) {
            for (Path file : folder.replaced) {
                Disk.rename(Disk.withEnding(file, Disk.TEMPORARY), file);
            }
        }
        Chores.inParallel(folders, Chores.SYNC_THREADS, folder -> Disk.sync(folder.path));
    }
}
