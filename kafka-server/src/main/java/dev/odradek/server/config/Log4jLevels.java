package dev.odradek.server.config;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.jspecify.annotations.Nullable;

/** The only class that touches Log4j, so that it is loaded only where Log4j is in use. */
final class Log4jLevels {
    /** What the file gave each logger that has been changed since; empty if it inherited its level. */
    private static final Map<String, Optional<Level>> FROM_FILE = new HashMap<>();

    private Log4jLevels() {}

    static synchronized Map<String, String> current() {
        LoggerContext context = LoggerContext.getContext(false);
        Configuration configuration = context.getConfiguration();
        Set<String> names = new HashSet<>(configuration.getLoggers().keySet());
        context.getLoggers().forEach(logger -> names.add(logger.getName()));
        Map<String, String> levels = new TreeMap<>();
        levels.put(LoggerLevels.ROOT, configuration.getRootLogger().getLevel().name());
        for (String logger : names) {
            for (int end = logger.length(); end > 0; end = logger.lastIndexOf('.', end - 1)) {
                String name = logger.substring(0, end);
                levels.put(name, configuration.getLoggerConfig(name).getLevel().name());
            }
        }
        return levels;
    }

    /** Null restores the level from the file. */
    static synchronized void set(String name, @Nullable String level) {
        LoggerContext context = LoggerContext.getContext(false);
        Configuration configuration = context.getConfiguration();
        boolean root = name.equals(LoggerLevels.ROOT);
        if (!root && !configuration.getLoggers().containsKey(name)) {
            configuration.addLogger(name, new LoggerConfig(name, null, true));
        }
        LoggerConfig logger = root ? configuration.getRootLogger() : configuration.getLoggerConfig(name);
        Optional<Level> original =
                FROM_FILE.computeIfAbsent(name, key -> Optional.ofNullable(logger.getExplicitLevel()));
        logger.setLevel(level == null ? original.orElse(null) : Level.valueOf(level));
        context.updateLoggers();
    }
}
