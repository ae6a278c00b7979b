package dev.odradek.clients.admin;

/** Options for {@link Admin#alterConsumerGroupOffsets}. */
public final class AlterConsumerGroupOffsetsOptions extends AbstractOptions<AlterConsumerGroupOffsetsOptions> {}
