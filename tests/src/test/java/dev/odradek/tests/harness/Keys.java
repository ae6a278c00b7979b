package dev.odradek.tests.harness;

import dev.odradek.certificates.Authority;
import dev.odradek.certificates.Certified;
import java.nio.file.Path;

/** The one certificate authority of all secure clusters, and PEM files that hold a key and its certificate. */
public final class Keys {
    private static final Path FOLDER = Folders.own("keys");
    private static final Authority AUTHORITY = newAuthority();

    private Keys() {}

    /** What clients and brokers trust. */
    public static Path authority() {
        return AUTHORITY.certificateFile();
    }

    public static Path otherAuthority() {
        return newAuthority().certificateFile();
    }

    /** Good for that user, and for a server at 127.0.0.1 but not at localhost. */
    public static Path of(String user) {
        return issue(user).pemFile();
    }

    /** As {@link #of}, for a test that wants another format than PEM. */
    public static Certified issue(String user) {
        return AUTHORITY.issue(subject(user), "127.0.0.1");
    }

    public static Path expired(String user) {
        return AUTHORITY.issueExpired(subject(user)).pemFile();
    }

    /** From an impostor with the authority's name, since a client offers no certificate from an issuer of another. */
    public static Path forged(String user) {
        return newAuthority().issue(subject(user)).pemFile();
    }

    private static Authority newAuthority() {
        return new Authority(FOLDER, "authority");
    }

    private static String subject(String user) {
        return "CN=" + user + ",O=Tests";
    }
}
