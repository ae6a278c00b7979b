package dev.odradek.tools.console;

import static java.util.stream.Collectors.joining;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.Spelling;
import java.util.List;
import java.util.Set;

/** Explains the {@code --property} keys, which say how a record is laid out on a line. */
public final class LineProperties {
    private LineProperties() {}

    /** A warning for each key that {@code table} lacks. Users often mean {@code clientOption} instead. */
    public static List<String> warnings(SettingTable table, Set<String> given, String clientOption) {
        return given.stream()
                .filter(key -> !table.names().contains(key))
                .map(key -> "--property " + key + " has no effect."
                        + Spelling.closest(key, table.names())
                                .map(name -> " Did you mean " + name + "?")
                                .orElse(" A setting of the client goes in " + clientOption + "."))
                .toList();
    }

    /** The section of {@code --help} that lists the keys. */
    public static String help(SettingTable table) {
        return table.all().stream().map(LineProperties::helpLine).collect(joining("\n", "\nKeys of --property:\n", ""));
    }

    private static String helpLine(Setting<?> setting) {
        String value = setting.defaultValue()
                .map(Object::toString)
                .orElse("")
                .replace("\t", "<TAB>")
                .replace("\n", "<LF>");
        return String.format("  %-30s %s", setting.name() + "=" + value, setting.help());
    }
}
