package dev.odradek.clients.admin;

/** All that a broker shows of a credential. */
public record ScramCredentialInfo(ScramMechanism mechanism, int iterations) {}
