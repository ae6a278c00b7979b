package dev.odradek.clients.internal;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The application's serializers, partitioners and interceptors, at the end of a client's life. */
public final class Plugins {
    private Plugins() {}

    /** One that fails to close must not keep the others open. */
    public static void close(@Nullable AutoCloseable plugin) {
        if (plugin == null) {
            return;
        }
        try {
            plugin.close();
        } catch (Exception e) {
            LoggerFactory.getLogger(Plugins.class)
                    .warn("{} failed to close", plugin.getClass().getName(), e);
        }
    }
}
