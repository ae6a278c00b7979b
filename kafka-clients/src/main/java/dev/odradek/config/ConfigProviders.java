package dev.odradek.config;

import dev.odradek.common.config.ConfigException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${PROVIDER:PATH:KEY}} and {@code ${PROVIDER:KEY}} from files and the environment. Only for settings
 * that come from this process's own user: whoever chooses them can read whatever the process can.
 */
public final class ConfigProviders {
    private static final String PROVIDERS = "config.providers";

    private final Pattern reference = Pattern.compile("\\$\\{([^}:]*):(?:([^}:]*):)?([^}]*)}");
    private final Map<String, ConfigProvider> byName = new HashMap<>();

    private ConfigProviders(Object names, Map<String, ?> settings) {
        for (String name : ValueType.readList(ValueType.format(names))) {
            byName.put(name, ConfigProvider.declaredIn(settings, PROVIDERS + "." + name));
        }
    }

    /**
     * Replaces the references to declared providers, and removes the declarations. What is filled in is not searched
     * again. A reference that leads nowhere is a ConfigException, since its own text would become the password.
     */
    public static void resolveIn(Map<String, ? super String> settings) {
        Object names = settings.get(PROVIDERS);
        if (names == null) {
            return;
        }
        ConfigProviders providers = new ConfigProviders(names, settings);
        settings.keySet().removeIf(key -> key.equals(PROVIDERS) || key.startsWith(PROVIDERS + "."));
        for (String key : settings.keySet().toArray(String[]::new)) {
            if (settings.get(key) instanceof String text) {
                settings.put(key, providers.resolve(key, text));
            }
        }
    }

    private String resolve(String setting, String text) {
        return reference.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf(setting, found)));
    }

    private String valueOf(String setting, MatchResult found) {
        ConfigProvider provider = byName.get(found.group(1));
        if (provider == null) {
            return found.group();
        }
        try {
            return provider.lookUp(found.group(2) == null ? "" : found.group(2), found.group(3));
        } catch (ConfigException e) {
            throw new ConfigException("Cannot fill in " + found.group() + " in " + setting + ". " + e.getMessage());
        }
    }
}
