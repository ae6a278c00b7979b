package dev.odradek.tools.configs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --describe} found for one entity.
 *
 * @param lines as Kafka prints it
 * @param configs for JSON: each has a name and a value
 */
public record Description(Selection entity, List<String> lines, List<?> configs) {
    record Value(String name, Object value) {}

    static Description ofValues(Selection entity, String line, Map<String, ?> values) {
        return new Description(
                entity,
                List.of(line),
                values.entrySet().stream()
                        .map(entry -> new Value(entry.getKey(), entry.getValue()))
                        .toList());
    }

    /** The name of a default is null. */
    public Map<String, Object> toJson() {
        Map<String, @Nullable String> names = new LinkedHashMap<>();
        entity.userFirst().forEach(part -> names.put(part.type().singular, part.name()));
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("entity", names);
        json.put("configs", configs);
        return json;
    }
}
