package dev.odradek.clients.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.security.sasl.Scram;

/** Sets a credential. The password is salted in the client, and never sent. */
public final class UserScramCredentialUpsertion implements UserScramCredentialAlteration {
    private final String user;
    private final ScramCredentialInfo credentialInfo;
    private final byte[] password;
    private final byte[] salt;

    public UserScramCredentialUpsertion(String user, ScramCredentialInfo credentialInfo, String password) {
        this(user, credentialInfo, password.getBytes(UTF_8));
    }

    /** {@code password} is text in UTF-8. */
    public UserScramCredentialUpsertion(String user, ScramCredentialInfo credentialInfo, byte[] password) {
        this(user, credentialInfo, password, Scram.randomText().getBytes(UTF_8));
    }

    public UserScramCredentialUpsertion(String user, ScramCredentialInfo credentialInfo, byte[] password, byte[] salt) {
        this.user = user;
        this.credentialInfo = credentialInfo;
        this.password = password.clone();
        this.salt = salt.clone();
    }

    @Override
    public String user() {
        return user;
    }

    public ScramCredentialInfo credentialInfo() {
        return credentialInfo;
    }

    public byte[] salt() {
        return salt.clone();
    }

    public byte[] password() {
        return password.clone();
    }
}
