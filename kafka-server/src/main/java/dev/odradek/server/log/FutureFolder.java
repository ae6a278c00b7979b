package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The directory TOPIC-N.UUID-future, into which a log from another log directory is copied. */
record FutureFolder(TopicPartition id, LogDirectory directory, Path path) {
    /** Says that the copy is whole and synced. Apache Kafka ignores a file of this name. */
    static final String COMPLETE = "move-complete";

    static FutureFolder create(PartitionLog log, LogDirectory directory) throws IOException {
        Path path = directory.path().resolve(DirectoryNames.newFuture(log.id()));
        directory.forgetDeleted(log.id());
        Files.createDirectory(path);
        return new FutureFolder(log.id(), directory, path);
    }

    boolean isComplete() {
        return Files.exists(path.resolve(COMPLETE));
    }

    /** The files must have been synced. */
    void markComplete() throws IOException {
        Disk.sync(path);
        Disk.sync(directory.path());
        Files.createFile(path.resolve(COMPLETE));
        Disk.sync(path);
    }

    /** Must come before the original takes another write. */
    void markIncomplete() throws IOException {
        if (Files.deleteIfExists(path.resolve(COMPLETE))) {
            Disk.sync(path);
        }
    }

    /** Gives it the partition's plain name. {@link #settle} must follow. */
    void promote(Disk.Renamer renamer) throws IOException {
        renamer.rename(path, directory.pathOf(id));
    }

    void settle() throws IOException {
        Disk.sync(directory.path());
        Files.deleteIfExists(directory.pathOf(id).resolve(COMPLETE));
    }

    void discard() throws IOException {
        markIncomplete();
        Path aside = directory.path().resolve(DirectoryNames.newDeleted(id));
        Disk.rename(path, aside);
        directory.chores().deleteLater(List.of(aside), 0);
    }
}
