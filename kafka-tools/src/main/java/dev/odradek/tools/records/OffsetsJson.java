package dev.odradek.tools.records;

import dev.odradek.clients.admin.RecordsToDelete;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.JsonEntry;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The file that says which records to delete. Deletion is for good, so nothing in it is guessed at. */
public final class OffsetsJson {
    public static final String EXAMPLE =
            "{\"version\": 1, \"partitions\": [{\"topic\": \"orders\", \"partition\": 0, \"offset\": 100}]}";

    private OffsetsJson() {}

    /** In the order of the file. */
    public static Map<TopicPartition, RecordsToDelete> read(Path file) {
        Map<TopicPartition, RecordsToDelete> records = new LinkedHashMap<>();
        for (JsonEntry entry : JsonEntry.readAll(file, "partitions", EXAMPLE)) {
            TopicPartition partition = entry.partition();
            long offset = Long.parseLong(entry.number("offset", "\\d{1,18}|-1"));
            if (records.put(partition, RecordsToDelete.beforeOffset(offset)) != null) {
                throw entry.problem(partition + " is listed twice. Keep one of the two.");
            }
        }
        return records;
    }
}
