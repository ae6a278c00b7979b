package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hears how a {@code commitAsync} ended. It runs on the consumer's thread, in a later poll, commit or close. */
public interface OffsetCommitCallback {
    /** The exception is null after a success. */
    void onComplete(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable Exception exception);
}
