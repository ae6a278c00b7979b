package dev.odradek.clients.admin;

/** Options for {@link Admin#deleteTopics}. */
public final class DeleteTopicsOptions extends AbstractOptions<DeleteTopicsOptions> {}
