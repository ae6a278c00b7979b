package dev.odradek.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Values that a {@link SettingTable} has read and checked. Immutable. */
public final class Settings {
    private final Map<String, Object> given;

    Settings(Map<String, Object> given) {
        this.given = Map.copyOf(given);
    }

    /** The given value or else the default. An optional setting is read with {@link #find}. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new IllegalStateException(setting + " is not set and has no default"));
    }

    @SuppressWarnings("unchecked") // The setting of this name parsed the value.
    public <T> Optional<T> find(Setting<T> setting) {
        T value = (T) given.get(setting.name());
        return value != null ? Optional.of(value) : setting.defaultValue();
    }

    /** Whether a value was given, even one equal to the default. */
    public boolean isSet(Setting<?> setting) {
        return given.containsKey(setting.name());
    }

    /** The values of the keys that {@code table} has. */
    public Settings within(SettingTable table) {
        Map<String, Object> kept = new HashMap<>(given);
        kept.keySet().retainAll(table.names());
        return new Settings(kept);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings settings && given.equals(settings.given);
    }

    @Override
    public int hashCode() {
        return given.hashCode();
    }
}
