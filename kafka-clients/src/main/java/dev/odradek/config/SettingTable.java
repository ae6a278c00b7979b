package dev.odradek.config;

import dev.odradek.common.config.ConfigException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The keys that one kind of thing (a broker, a topic, a producer) takes. A class fills its table as it initialises,
 * and only reads it afterwards:
 *
 * <pre>{@code
 * static final SettingTable TABLE = new SettingTable();
 * static final Setting<Long> LINGER_MS = TABLE.ofLong("linger.ms").byDefault(0L).atLeast(0).help("...");
 * }</pre>
 */
public final class SettingTable {
    private final Map<String, Setting<?>> settings = new LinkedHashMap<>();

    public Setting.Builder<Boolean> ofBoolean(String name) {
        return new Setting.Builder<>(this, name, ValueType.BOOLEAN);
    }

    public Setting.Builder<String> ofString(String name) {
        return new Setting.Builder<>(this, name, ValueType.STRING);
    }

    public Setting.Builder<String> ofExactString(String name) {
        return new Setting.Builder<>(this, name, ValueType.EXACT_STRING);
    }

    /** Its value stays out of errors and DescribeConfigs; a rule's message must not repeat it either. */
    public Setting.Builder<String> ofPassword(String name) {
        return new Setting.Builder<>(this, name, ValueType.PASSWORD);
    }

    public Setting.Builder<Integer> ofShort(String name) {
        return new Setting.Builder<>(this, name, ValueType.SHORT);
    }

    public Setting.Builder<Integer> ofInt(String name) {
        return new Setting.Builder<>(this, name, ValueType.INT);
    }

    public Setting.Builder<Long> ofLong(String name) {
        return new Setting.Builder<>(this, name, ValueType.LONG);
    }

    public Setting.Builder<Double> ofDouble(String name) {
        return new Setting.Builder<>(this, name, ValueType.DOUBLE);
    }

    /** A collection may be given in place of text; a class in it stands for its name. */
    public Setting.Builder<List<String>> ofList(String name) {
        return new Setting.Builder<>(this, name, ValueType.LIST);
    }

    /** Starts from the type, default, range and status of {@code model}. */
    public <T> Setting.Builder<T> like(String name, Setting<T> model) {
        return new Setting.Builder<>(this, name, model);
    }

    /** Enters a setting that another table declares, so that both share the one declaration. */
    public <T> Setting<T> add(Setting<T> setting) {
        if (settings.putIfAbsent(setting.name(), setting) != null) {
            throw new IllegalStateException(setting + " is declared twice");
        }
        return setting;
    }

    /** In the order of declaration. */
    public Collection<Setting<?>> all() {
        return Collections.unmodifiableCollection(settings.values());
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(settings.keySet());
    }

    public Optional<Setting<?>> find(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    /** Reads the keys of this table and passes over the others. A null value counts as not given. */
    public Settings parse(Map<?, ?> given) {
        Map<String, Object> values = new HashMap<>();
        for (Setting<?> setting : settings.values()) {
            Object value = given.get(setting.name());
            if (value != null) {
                values.put(setting.name(), setting.parse(value));
            } else if (setting.isRequired()) {
                throw new ConfigException(setting + " must be set. " + setting.help());
            }
        }
        return new Settings(values);
    }
}
