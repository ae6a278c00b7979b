package dev.odradek.clients.admin;

/** Options for {@link Admin#createAcls}. */
public final class CreateAclsOptions extends AbstractOptions<CreateAclsOptions> {}
