package dev.odradek.tools.cli;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.odradek.common.TopicPartition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** An entry of one of the JSON files that Kafka's tools take, which all hold a version and one list. */
public record JsonEntry(JsonNode json, String where) {
    /** The entries under {@code list}, of which there is at least one. */
    public static List<JsonEntry> readAll(Path file, String list, String example) {
        JsonNode root = parse(file);
        if (root.has("version") && !root.get("version").asText().equals("1")) {
            throw new ToolException(file + " has version " + root.get("version") + ", and only 1 is known.");
        }
        JsonNode entries = root.path(list);
        if (!entries.isArray() || entries.isEmpty()) {
            throw new ToolException(file + " lists no " + list + ". It should look like " + example);
        }
        return IntStream.range(0, entries.size())
                .mapToObj(i -> new JsonEntry(entries.get(i), file + ", entry " + (i + 1)))
                .toList();
    }

    public String topic() {
        if (!json.path("topic").isTextual()) {
            throw problem("\"topic\" must be a name in quotes.");
        }
        return json.get("topic").asText().strip();
    }

    public TopicPartition partition() {
        return new TopicPartition(topic(), Integer.parseInt(number("partition", "\\d{1,9}")));
    }

    /** The text of a number that matches {@code digits}, whether or not it is in quotes. */
    public String number(String field, String digits) {
        String text = json.path(field).asText().strip();
        if (!text.matches(digits)) {
            throw mustBe(field, "a whole number from 0" + ("-1".matches(digits) ? ", or -1 for the end" : ""));
        }
        return text;
    }

    public ToolException mustBe(String field, String expected) {
        return problem("\"" + field + "\" must be " + expected + ", but is "
                + (json.has(field) ? json.get(field) : "missing") + ".");
    }

    public ToolException problem(String message) {
        return new ToolException(where + ": " + message);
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
