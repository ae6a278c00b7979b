package dev.odradek.clients.admin;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The settings of one topic or broker. */
public record Config(Collection<ConfigEntry> entries) {
    public @Nullable ConfigEntry get(String name) {
        return entries.stream()
                .filter(entry -> entry.name().equals(name))
                .findAny()
                .orElse(null);
    }
}
