package dev.odradek.clients.admin;

/** Options for {@link Admin#deleteConsumerGroupOffsets}. */
public final class DeleteConsumerGroupOffsetsOptions extends AbstractOptions<DeleteConsumerGroupOffsetsOptions> {}
