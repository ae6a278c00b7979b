package dev.odradek.clients.admin;

/** Options for {@link Admin#deleteAcls}. */
public final class DeleteAclsOptions extends AbstractOptions<DeleteAclsOptions> {}
