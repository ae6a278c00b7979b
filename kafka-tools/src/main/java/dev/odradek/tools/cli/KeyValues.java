package dev.odradek.tools.cli;

import dev.odradek.config.PropertiesFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settings from a properties file and from repeated {@code KEY=VALUE} options. */
public final class KeyValues {
    private KeyValues() {}

    /** The pairs win over the file. The caller may change the map. */
    public static Map<String, String> of(@Nullable Path file, List<String> pairs) {
        Map<String, String> values = file == null ? new TreeMap<>() : PropertiesFile.read(file);
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length != 2 || parts[0].isBlank()) {
                throw new ToolException("'" + pair + "' is not KEY=VALUE.");
            }
            values.put(parts[0].strip(), parts[1]);
        }
        return values;
    }
}
