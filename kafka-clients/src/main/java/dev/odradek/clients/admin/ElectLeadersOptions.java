package dev.odradek.clients.admin;

/** Options for {@link Admin#electLeaders}. */
public final class ElectLeadersOptions extends AbstractOptions<ElectLeadersOptions> {}
