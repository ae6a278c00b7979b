package dev.odradek.tools.records;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.odradek.clients.admin.RecordsToDelete;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ToolException;
import java.io.IOException;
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
        JsonNode root = parse(file);
        if (root.has("version") && !root.get("version").asText().equals("1")) {
            throw new ToolException(file + " has version " + root.get("version") + ", and only 1 is known.");
        }
        JsonNode entries = root.path("partitions");
        if (!entries.isArray() || entries.isEmpty()) {
            throw new ToolException(file + " lists no partitions. It should look like " + EXAMPLE);
        }
        Map<TopicPartition, RecordsToDelete> records = new LinkedHashMap<>();
        for (JsonNode entry : entries) {
            String where = file + ", entry " + (records.size() + 1);
            if (!entry.path("topic").isTextual()) {
                throw new ToolException(where + ": \"topic\" must be a name in quotes.");
            }
            TopicPartition partition = new TopicPartition(
                    entry.get("topic").asText().strip(),
                    Integer.parseInt(number(entry, "partition", "\\d{1,9}", where)));
            long offset = Long.parseLong(number(entry, "offset", "\\d{1,18}|-1", where));
            if (records.put(partition, RecordsToDelete.beforeOffset(offset)) != null) {
                throw new ToolException(where + ": " + partition + " is listed twice. Keep one of the two.");
            }
        }
        return records;
    }

    private static String number(JsonNode entry, String field, String digits, String where) {
        String text = entry.path(field).asText().strip();
        if (!text.matches(digits)) {
            throw new ToolException(where + ": \"" + field + "\" must be a whole number from 0"
                    + ("-1".matches(digits) ? ", or -1 for the end" : "") + ", but is "
                    + (entry.has(field) ? entry.get(field) : "missing") + ".");
        }
        return text;
    }

    private static JsonNode parse(Path file) {
        JsonMapper mapper = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
        try {
            return mapper.readTree(file.toFile());
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new ToolException(
                    file + " is not valid JSON"
                            + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": "
                            + e.getOriginalMessage(),
                    e);
        } catch (IOException e) {
            throw new ToolException("Cannot read " + e.getMessage(), e);
        }
    }
}
