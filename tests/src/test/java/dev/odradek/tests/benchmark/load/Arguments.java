package dev.odradek.tests.benchmark.load;

import java.util.HashMap;
import java.util.Map;

/** A load program's command line: {@code --name=value} for the program, and {@code key=value} for its clients. */
public final class Arguments {
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, String> clientSettings = new HashMap<>();

    public Arguments(String[] arguments) {
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            (argument.startsWith("--") ? options : clientSettings).put(pair[0], pair[1]);
        }
    }

    public String text(String option) {
        return options.get("--" + option);
    }

    public int number(String option) {
        return Integer.parseInt(text(option));
    }

    /** The settings from the command line, with these on top. */
    public Map<String, Object> clientSettings(Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(clientSettings);
        settings.putAll(more);
        return settings;
    }
}
