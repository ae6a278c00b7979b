package dev.odradek.clients.admin;

/** Options for {@link Admin#deleteConsumerGroups}. */
public final class DeleteConsumerGroupsOptions extends AbstractOptions<DeleteConsumerGroupsOptions> {}
