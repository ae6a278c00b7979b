package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What one entry of log.dirs holds. One that is offline has no partitions, and -1 for its disk's figures. */
public record DirectoryUsage(
        Path path, boolean online, long totalBytes, long usableBytes, Map<TopicPartition, Long> partitionBytes) {
    static DirectoryUsage of(LogDirectory directory) {
        if (!directory.isOnline()) {
            return new DirectoryUsage(directory.path(), false, -1, -1, Map.of());
        }
        Map<TopicPartition, Long> sizes = new HashMap<>();
        for (PartitionLog log : directory.logs()) {
            sizes.put(
                    log.id(),
                    log.contents().segments().all().stream()
                            .mapToLong(Segment::size)
                            .sum());
        }
        DiskSpace space = directory.space();
        return new DirectoryUsage(directory.path(), true, space.totalBytes(), space.usableBytes(), sizes);
    }
}
