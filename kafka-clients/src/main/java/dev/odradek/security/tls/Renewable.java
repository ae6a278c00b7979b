package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Something made from TLS settings and their files, and made again when either has changed. Files are compared by
 * content, since times and sizes miss a quick rewrite. A replacement that cannot be used is logged once and tried again,
 * since a certificate may be just about to become valid, and the old one stays. Thread-safe.
 */
public final class Renewable<T> {
    /** Throws a ConfigException. {@code inUse} is null the first time. */
    public interface Loader<T> {
        T load(Settings settings, @Nullable T inUse);
    }

    private final String owner;
    private final Supplier<Settings> settings;
    private final Loader<T> loader;
    private List<Object> inUse;
    private List<Object> lastRefused = List.of();
    private volatile T current;

    /** {@code settings} has only keys that matter here, as a change of any counts. */
    public Renewable(String owner, Supplier<Settings> settings, Loader<T> loader) {
        this.owner = owner;
        this.settings = settings;
        this.loader = loader;
        Settings first = settings.get();
        inUse = stateOf(first);
        current = loader.load(first, null);
    }

    public T current() {
        return current;
    }

    /** Reads the files, and so must not run on an event loop. */
    public synchronized T renewed() {
        Settings now = settings.get();
        List<Object> state = stateOf(now);
        if (!state.equals(inUse)) {
            try {
                current = loader.load(now, current);
                inUse = state;
                LoggerFactory.getLogger(Renewable.class)
                        .info("New connections of {} use its changed certificates", owner);
            } catch (ConfigException e) {
                if (!state.equals(lastRefused)) {
                    lastRefused = state;
                    LoggerFactory.getLogger(Renewable.class)
                            .warn("Keeping the old certificates of {}. {}", owner, e.getMessage());
                }
            }
        }
        return current;
    }

    private static List<Object> stateOf(Settings settings) {
        List<Object> state = new ArrayList<>(List.of(settings));
        for (Store store : List.of(Store.ofKeys(settings), Store.ofTrust(settings))) {
            try {
                state.add(ByteBuffer.wrap(store.readFile()));
            } catch (ConfigException unreadable) {
                state.add(String.valueOf(unreadable.getMessage()));
            }
        }
        return state;
    }
}
