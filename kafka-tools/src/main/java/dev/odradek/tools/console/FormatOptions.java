package dev.odradek.tools.console;

import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how the console consumer prints a record. */
public final class FormatOptions {
    @Option(names = "--property", paramLabel = "KEY=VALUE", description = "How to print a record; see below.")
    private List<String> pairs = new ArrayList<>();

    @Option(names = "--formatter-config", paramLabel = "FILE", description = "A file of such properties.")
    private @Nullable Path file;

    @Option(names = "--key-deserializer", paramLabel = "CLASS", description = "Sets the property key.deserializer.")
    private @Nullable String keyDeserializer;

    @Option(names = "--value-deserializer", paramLabel = "CLASS", description = "Sets the property value.deserializer.")
    private @Nullable String valueDeserializer;

    @Option(
            names = "--formatter",
            paramLabel = "CLASS",
            description = "Kafka's DefaultMessageFormatter, or NoOpMessageFormatter to print nothing.")
    private String formatter = "DefaultMessageFormatter";

    public RecordFormatter formatter(Consumer<String> warn) {
        if (formatter.endsWith("NoOpMessageFormatter")) {
            return new RecordFormatter(Map.of("print.value", "false"));
        }
        if (!formatter.endsWith("DefaultMessageFormatter")) {
            throw new ToolException("--formatter " + formatter + " is not supported. Shape lines with --property.");
        }
        Map<String, String> given = KeyValues.of(file, pairs);
        if (keyDeserializer != null) {
            given.put("key.deserializer", keyDeserializer);
        }
        if (valueDeserializer != null) {
            given.put("value.deserializer", valueDeserializer);
        }
        LineProperties.warnings(RecordFormatter.PROPERTIES, RecordFormatter.ownKeys(given), "--consumer-property")
                .forEach(warn);
        return new RecordFormatter(given);
    }
}
