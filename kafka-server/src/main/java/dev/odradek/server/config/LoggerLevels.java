package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The levels of this process's loggers. A change lasts until it ends. What is wrong is thrown as a ConfigException. */
public final class LoggerLevels {
    static final String ROOT = "root";

    private static final List<String> LEVELS =
            List.of("OFF", "FATAL", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "ALL");

    private LoggerLevels() {}

    /** By the name of each logger in use, and of each package above one. */
    static Map<String, String> current() {
        // An application that embeds the broker may not even have Log4j on its class path.
        if (!LoggerFactory.getILoggerFactory().getClass().getName().startsWith("org.apache.logging.slf4j.")) {
            throw new ConfigException(
                    "This broker does not log through Log4j 2, so set its levels in its application.");
        }
        return Log4jLevels.current();
    }

    /** Makes all the edits or none. {@code DELETE} returns a logger to what the Log4j file says. */
    public static void edit(List<ConfigEdit> edits, boolean validateOnly) {
        Set<String> loggers = current().keySet();
        edits.forEach(edit -> check(edit, loggers));
        if (!validateOnly) {
            edits.forEach(edit ->
                    Log4jLevels.set(edit.name(), edit.operation() == ConfigEdit.Operation.SET ? levelOf(edit) : null));
        }
    }

    private static void check(ConfigEdit edit, Set<String> loggers) {
        if (!loggers.contains(edit.name())) {
            throw new ConfigException("There is no logger named " + edit.name() + "."
                    + Spelling.closest(edit.name(), loggers)
                            .map(meant -> " Did you mean " + meant + "?")
                            .orElse(" The broker's are under dev.odradek.server; describe its loggers to see them."));
        }
        switch (edit.operation()) {
            case SET -> {
                if (!LEVELS.contains(levelOf(edit))) {
                    throw new ConfigException(
                            edit.name(), edit.value(), "expected one of " + String.join(", ", LEVELS));
                }
            }
            case DELETE -> {}
            case APPEND, SUBTRACT -> throw new ConfigException("A logger has one level. Use SET or DELETE.");
        }
    }

    private static String levelOf(ConfigEdit edit) {
        return edit.value().strip().toUpperCase(Locale.ROOT);
    }
}
