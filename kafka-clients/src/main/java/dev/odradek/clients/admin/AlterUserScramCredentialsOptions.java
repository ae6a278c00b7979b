package dev.odradek.clients.admin;

/** Options for {@link Admin#alterUserScramCredentials}. */
public final class AlterUserScramCredentialsOptions extends AbstractOptions<AlterUserScramCredentialsOptions> {}
