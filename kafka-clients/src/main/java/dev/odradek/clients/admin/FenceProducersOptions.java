package dev.odradek.clients.admin;

/** Options for {@link Admin#fenceProducers}. */
public final class FenceProducersOptions extends AbstractOptions<FenceProducersOptions> {}
