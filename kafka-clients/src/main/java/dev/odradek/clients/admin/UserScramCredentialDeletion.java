package dev.odradek.clients.admin;

/** Removes a credential. */
public record UserScramCredentialDeletion(String user, ScramMechanism mechanism)
        implements UserScramCredentialAlteration {}
