package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one entry of log.dirs holds. One that is offline has no partitions, and -1 for its disk's figures. */
public record DirectoryUsage(Path path, boolean online, long totalBytes, long usableBytes, List<Held> partitions) {
    /** A log, or the future copy of one, which lacks about so many offsets. */
    public record Held(TopicPartition id, long bytes, long offsetLag, boolean isFuture) {}

    static DirectoryUsage of(LogDirectory directory, List<LogMove> moves) {
        if (!directory.isOnline()) {
            return new DirectoryUsage(directory.path(), false, -1, -1, List.of());
        }
        // A move that ends meanwhile shows as one or the other.
        Map<TopicPartition, Held> held = new HashMap<>();
        moves.stream()
                .filter(move -> move.destination() == directory)
                .forEach(move -> held.put(move.id(), move.usage()));
        for (PartitionLog log : directory.logs()) {
            held.put(
                    log.id(),
                    new Held(
                            log.id(),
                            CleaningPlan.bytesOf(log.contents().segments().all()),
                            0,
                            false));
        }

        DiskSpace space = directory.space();
        return new DirectoryUsage(
                directory.path(), true, space.totalBytes(), space.usableBytes(), List.copyOf(held.values()));
    }
}
