package dev.odradek.server.log;

import dev.odradek.common.Uuid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The logs that one order has created in one log directory. Each has its topic id only once that is durable. */
final class NewLogs {
    private final LogDirectory directory;
    private final Map<PartitionLog, Uuid> topicIds = new HashMap<>();
    private final List<UnsyncedFolder> folders = new ArrayList<>();

    NewLogs(LogDirectory directory) {
        this.directory = directory;
    }

    void add(PartitionLog log, Uuid topicId) throws IOException {
        if (!topicId.equals(Uuid.ZERO_UUID)) {
            UnsyncedFolder folder = new UnsyncedFolder(log.contents().path());
            TopicIdFile.writeTo(folder, topicId);
            folders.add(folder);
            topicIds.put(log, topicId);
        }
    }

    void commit() {
        directory.chores().attempt(() -> {
            UnsyncedFolder.commit(folders);
            topicIds.forEach(PartitionLog::onTopicIdStored);
        });
        directory.chores().attempt(() -> Disk.sync(directory.path()));
    }
}
