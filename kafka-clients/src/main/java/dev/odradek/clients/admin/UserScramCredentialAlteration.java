package dev.odradek.clients.admin;

/** A change to one credential of one user. */
public sealed interface UserScramCredentialAlteration
        permits UserScramCredentialDeletion, UserScramCredentialUpsertion {
    String user();
}
