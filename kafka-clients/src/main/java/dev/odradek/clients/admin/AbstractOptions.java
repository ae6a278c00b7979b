package dev.odradek.clients.admin;

import org.jspecify.annotations.Nullable;

/** What the options of all admin calls have. {@code T} is the subclass, so that calls can be chained. */
public abstract class AbstractOptions<T extends AbstractOptions<T>> {
    private @Nullable Integer timeoutMs;

    AbstractOptions() {}

    /** How long the call may take, retries included; null for {@code default.api.timeout.ms}. */
    @SuppressWarnings("unchecked") // Every subclass names itself as T.
    public T timeoutMs(@Nullable Integer timeoutMs) {
        this.timeoutMs = timeoutMs;
        return (T) this;
    }

    public @Nullable Integer timeoutMs() {
        return timeoutMs;
    }
}
