package dev.odradek.clients.admin;

import java.util.List;

/** The credentials of one user. */
public record UserScramCredentialsDescription(String name, List<ScramCredentialInfo> credentialInfos) {}
