package dev.odradek.clients.admin;

/** Options for {@link Admin#describeUserScramCredentials}. */
public final class DescribeUserScramCredentialsOptions extends AbstractOptions<DescribeUserScramCredentialsOptions> {}
