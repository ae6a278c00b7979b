package dev.odradek.tools.reassign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.odradek.common.TopicPartition;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.JsonEntry;
import dev.odradek.tools.groups.Partitions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Kafka's two JSON files: the topics to move, and a reassignment. An entry that is repeated unchanged counts once. */
public final class MoveFiles {
    public static final String TOPICS_EXAMPLE = "{\"version\": 1, \"topics\": [{\"topic\": \"orders\"}]}";
    public static final String REASSIGNMENT_EXAMPLE =
            "{\"version\": 1, \"partitions\": [{\"topic\": \"orders\", \"partition\": 0, \"replicas\": [1, 2]}]}";

    private static final String REPLICAS = "replicas";
    private static final String LOG_DIRS = "log_dirs";
    private static final String ANY_DIRECTORY = "any";

    private MoveFiles() {}

    public static Set<String> readTopics(Path file) {
        Set<String> topics = new TreeSet<>();
        JsonEntry.readAll(file, "topics", TOPICS_EXAMPLE).forEach(entry -> topics.add(entry.topic()));
        return topics;
    }

    public static Reassignment readReassignment(Path file) {
        Map<TopicPartition, List<Integer>> replicas = new TreeMap<>(Partitions.ORDER);
        Map<TopicPartition, Map<Integer, String>> directories = new HashMap<>();
        for (JsonEntry entry : JsonEntry.readAll(file, "partitions", REASSIGNMENT_EXAMPLE)) {
            refuseMisspeltKeys(entry);
            TopicPartition partition = entry.partition();
            List<Integer> brokers = brokers(entry);
            Map<Integer, String> paths = directories(entry, brokers);
            if (!replicas.computeIfAbsent(partition, first -> brokers).equals(brokers)
                    || !directories.computeIfAbsent(partition, first -> paths).equals(paths)) {
                throw entry.problem(partition + " is listed twice, with different targets. Keep one of the two.");
            }
        }
        return Reassignment.of(replicas, directories);
    }

    /** A reassignment file that leaves the directories to the brokers. */
    public static String format(Map<TopicPartition, List<Integer>> assignment) {
        ObjectNode file = JsonNodeFactory.instance.objectNode().put("version", 1);
        ArrayNode entries = file.putArray("partitions");
        assignment.keySet().stream().sorted(Partitions.ORDER).forEach(partition -> {
            ObjectNode entry =
                    entries.addObject().put("topic", partition.topic()).put("partition", partition.partition());
            ArrayNode brokers = entry.putArray(REPLICAS);
            ArrayNode directories = entry.putArray(LOG_DIRS);
            for (int broker : assignment.getOrDefault(partition, List.of())) {
                brokers.add(broker);
                directories.add(ANY_DIRECTORY);
            }
        });
        return file.toString();
    }

    /** Other programs add keys of their own, so only a near miss is refused. It would go unnoticed. */
    private static void refuseMisspeltKeys(JsonEntry entry) {
        List<String> known = List.of("topic", "partition", REPLICAS, LOG_DIRS);
        for (Map.Entry<String, JsonNode> field : entry.json().properties()) {
            String suggestion = known.contains(field.getKey()) ? "" : Spelling.suggestion(field.getKey(), known);
            if (!suggestion.isEmpty()) {
                throw entry.problem("\"" + field.getKey() + "\" is not a known key." + suggestion);
            }
        }
    }

    private static List<Integer> brokers(JsonEntry entry) {
        List<String> ids = texts(entry, REPLICAS);
        if (ids.isEmpty() || !ids.stream().allMatch(BrokerIds::isId)) {
            throw entry.mustBe(REPLICAS, "a list of broker ids, such as [1, 2]");
        }
        List<Integer> brokers = ids.stream().map(Integer::valueOf).toList();
        if (Set.copyOf(brokers).size() < brokers.size()) {
            throw entry.problem("\"replicas\" names a broker twice: " + brokers + ".");
        }
        return brokers;
    }

    private static Map<Integer, String> directories(JsonEntry entry, List<Integer> brokers) {
        Map<Integer, String> directories = new HashMap<>();
        if (!entry.json().hasNonNull(LOG_DIRS)) {
            return directories;
        }
        List<String> paths = texts(entry, LOG_DIRS);
        if (paths.size() != brokers.size()) {
            throw entry.mustBe(LOG_DIRS, "left out, or a list with a path or \"any\" for each of " + brokers);
        }
        for (int i = 0; i < paths.size(); i++) {
            if (!paths.get(i).equalsIgnoreCase(ANY_DIRECTORY)) {
                directories.put(brokers.get(i), paths.get(i).replaceFirst("(?<=.)/+$", ""));
            }
        }
        return directories;
    }

    /** Empty unless the field is a list. */
    private static List<String> texts(JsonEntry entry, String field) {
        List<String> texts = new ArrayList<>();
        if (entry.json().path(field).isArray()) {
            entry.json().get(field).forEach(item -> texts.add(item.asText().strip()));
        }
        return texts;
    }
}
