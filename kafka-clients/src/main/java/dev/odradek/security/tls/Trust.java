package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import javax.net.ssl.TrustManagerFactory;

/** Whose certificates one side accepts: those of its trust store, or else the JVM's. */
final class Trust {
    private Trust() {}

    static TrustManagerFactory load(Settings settings) {
        Store source = Store.ofTrust(settings);
        String algorithm = settings.get(TlsKeys.TRUSTMANAGER_ALGORITHM);
        try {
            TrustManagerFactory managers = TrustManagerFactory.getInstance(algorithm);
            managers.init(source.isGiven() ? read(source) : null);
            return managers;
        } catch (NoSuchAlgorithmException e) {
            throw new ConfigException(TlsKeys.TRUSTMANAGER_ALGORITHM.name(), algorithm, "expected PKIX or SunX509");
        } catch (GeneralSecurityException | IOException e) {
            throw source.problem("cannot be used: " + e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw source.problem(String.valueOf(e.getMessage()), e);
        }
    }

    private static KeyStore read(Store source) throws GeneralSecurityException, IOException {
        KeyStore store;
        if (source.isPem()) {
            store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (X509Certificate certificate : Pem.certificates(source.pemText())) {
                store.setCertificateEntry(String.valueOf(store.size()), certificate);
            }
        } else {
            store = source.open(
                    Store.given(source.settings(), source.password()).orElse(null));
        }
        if (store.size() == 0) {
            throw source.problem(
                    "shows no trusted certificate. Set " + source.password() + ", or add one with keytool -importcert",
                    null);
        }
        return store;
    }
}
