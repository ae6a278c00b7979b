package dev.odradek.tools.cli;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --command-config} option of the commands that use an admin client. */
public final class CommandConfigOption {
    @Option(names = "--command-config", paramLabel = "FILE", description = "A properties file for the admin client.")
    private @Nullable Path file;

    public boolean isGiven() {
        return file != null;
    }

    /** Reads the file. The caller may change the map. */
    public Map<String, Object> settings() {
        return new HashMap<>(KeyValues.of(file, List.of()));
    }
}
