package dev.odradek.certificates;

import io.netty.pkitesting.X509Bundle;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Map;

/** A key and the certificate that an {@link Authority} issued for it. Each call for a file writes a new one. */
public final class Certified {
    /** Of every JKS and PKCS12 store, and of the keys in them. */
    public static final String PASSWORD = "test-store-secret";

    private final Stores stores;
    private final X509Bundle bundle;

    Certified(Stores stores, X509Bundle bundle) {
        this.stores = stores;
        this.bundle = bundle;
    }

    /** The {@code ssl.keystore.*} settings. */
    public Map<String, String> keySettings(StoreFormat format) {
        return switch (format) {
            case INLINE ->
                Map.of(
                        "ssl.keystore.type", "PEM",
                        "ssl.keystore.key", Stores.oneLine(bundle.getPrivateKeyPEM()),
                        "ssl.keystore.certificate.chain", Stores.oneLine(bundle.getCertificatePathPEM()));
            case PEM ->
                Map.of(
                        "ssl.keystore.type",
                        "PEM",
                        "ssl.keystore.location",
                        pemFile().toString());
            case JKS, PKCS12 ->
                Map.of(
                        "ssl.keystore.type", format.name(),
                        "ssl.keystore.password", PASSWORD,
                        "ssl.keystore.location",
                                stores.write(
                                                format,
                                                store -> store.setKeyEntry(
                                                        "key",
                                                        bundle.getKeyPair().getPrivate(),
                                                        PASSWORD.toCharArray(),
                                                        bundle.getCertificatePathWithRoot()))
                                        .toString());
        };
    }

    /** The key and its certificate, as a key store of the type PEM. */
    public Path pemFile() {
        return stores.write(bundle.getPrivateKeyPEM() + bundle.getCertificatePathPEM());
    }

    /** The key alone, in PEM and not encrypted. */
    public Path keyFile() {
        return stores.write(bundle.getPrivateKeyPEM());
    }

    public X509Certificate certificate() {
        return bundle.getCertificate();
    }
}
