package dev.odradek.tests.harness;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** The one certificate authority of all secure clusters, and PEM files that hold a key and its certificate. */
public final class Keys {
    private static final Path FOLDER = Folders.fresh(Folders.TARGET.resolve("keys"));
    private static final X509Bundle AUTHORITY = newAuthority();
    private static final Path AUTHORITY_FILE = write("authority", AUTHORITY);
    private static final Map<String, Path> USERS = new ConcurrentHashMap<>();

    private Keys() {}

    /** What clients and brokers trust. */
    public static Path authority() {
        return AUTHORITY_FILE;
    }

    /** Good for that user, and for a server at 127.0.0.1 but not at localhost. */
    public static Path of(String user) {
        return USERS.computeIfAbsent(user, absent -> issue("user-" + user, named(user), AUTHORITY));
    }

    public static Path expired(String user) {
        return issue("expired-" + user, named(user).notAfter(Instant.now().minus(Duration.ofDays(1))), AUTHORITY);
    }

    /** From an impostor with the authority's name, since a client offers no certificate from an issuer of another. */
    public static Path forged(String user) {
        return issue("forged-" + user, named(user), newAuthority());
    }

    public static Path otherAuthority() {
        return write("other-authority", newAuthority());
    }

    private static X509Bundle newAuthority() {
        return unchecked(named("authority").setIsCertificateAuthority(true)::buildSelfSigned);
    }

    private static CertificateBuilder named(String name) {
        return new CertificateBuilder()
                .subject("CN=" + name + ",O=Tests")
                .addSanIpAddress("127.0.0.1")
                .notBefore(Instant.now().minus(Duration.ofDays(2)));
    }

    private static Path issue(String fileName, CertificateBuilder certificate, X509Bundle issuer) {
        return write(fileName, unchecked(() -> certificate.buildIssuedBy(issuer)));
    }

    private static Path write(String fileName, X509Bundle bundle) {
        String key = bundle.isCertificateAuthority() ? "" : bundle.getPrivateKeyPEM();
        return Folders.write(FOLDER.resolve(fileName + ".pem"), List.of(key, bundle.getCertificatePEM()));
    }

    private static X509Bundle unchecked(Callable<X509Bundle> build) {
        try {
            return build.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
