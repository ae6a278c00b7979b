package dev.odradek.server.group;

import dev.odradek.protocol.message.GroupMetadataValue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Group} wants done. */
sealed interface Effect {
    /** Answers a request, which may have waited for many events. */
    record Answer<R>(Consumer<R> waiter, R response) implements Effect {
        void deliver() {
            waiter.accept(response);
        }
    }

    /**
     * Writes the group to the log. The outcome goes to {@link Group#onStored}.
     *
     * @param successorId the static member whose new id is the reason for the write, if that is the reason
     */
    record Store(GroupMetadataValue value, @Nullable String successorId) implements Effect {}

    /** A line for the operator, to follow the group's name. */
    record Note(String text) implements Effect {}
}
