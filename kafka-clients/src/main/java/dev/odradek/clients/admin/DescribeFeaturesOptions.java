package dev.odradek.clients.admin;

/** Options for {@link Admin#describeFeatures}. */
public final class DescribeFeaturesOptions extends AbstractOptions<DescribeFeaturesOptions> {}
