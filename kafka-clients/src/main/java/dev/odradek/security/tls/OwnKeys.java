package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.UnrecoverableKeyException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;

/** The keys with which one side proves who it is. Each fits its certificate, and one at least is valid today. */
record OwnKeys(KeyManagerFactory managers, List<X509Certificate> certificates) {
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "DSA", "SHA256withDSA", "EdDSA", "EdDSA");

    static OwnKeys load(Settings settings) {
        Store source = Store.ofKeys(settings);
        try {
            if (source.isPem()) {
                return checked(source, fromPem(source), new char[0]);
            }
            // An empty password counts, since OpenSSL makes such stores.
            String password = settings.find(TlsKeys.KEYSTORE_PASSWORD).orElse(null);
            KeyStore store = source.open(password);
            if (password == null) {
                throw source.problem("needs its password. Set " + TlsKeys.KEYSTORE_PASSWORD, null);
            }
            return checked(
                    source,
                    store,
                    Store.given(settings, TlsKeys.KEY_PASSWORD).orElse(password).toCharArray());
        } catch (UnrecoverableKeyException e) {
            throw source.problem("has a key with another password. Correct " + TlsKeys.KEY_PASSWORD, e);
        } catch (GeneralSecurityException | IOException e) {
            throw source.problem("cannot be used: " + e.getMessage(), e);
        }
    }

    private static KeyStore fromPem(Store source) throws GeneralSecurityException, IOException {
        Settings settings = source.settings();
        String text = source.pemText();
        if (source.has(TlsKeys.KEYSTORE_KEY) != source.has(TlsKeys.KEYSTORE_CERTIFICATE_CHAIN)) {
            throw new ConfigException(
                    TlsKeys.KEYSTORE_KEY + " and " + TlsKeys.KEYSTORE_CERTIFICATE_CHAIN + " go together. Set both");
        }
        try {
            List<X509Certificate> chain = Pem.certificates(
                    Store.given(settings, TlsKeys.KEYSTORE_CERTIFICATE_CHAIN).orElse(text));
            PrivateKey key = Pem.privateKey(
                    text,
                    Store.given(settings, TlsKeys.KEY_PASSWORD).orElse(null),
                    chain.get(0).getPublicKey());
            // Unlike PKCS12, this type spends no time on protecting what stays in memory.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("key", key, new char[0], chain.toArray(X509Certificate[]::new));
            return store;
        } catch (IllegalArgumentException e) {
            throw source.problem(String.valueOf(e.getMessage()), e);
        }
    }

    private static OwnKeys checked(Store source, KeyStore store, char[] password) throws GeneralSecurityException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            if (store.getKey(alias, password) instanceof PrivateKey key
                    && store.getCertificate(alias) instanceof X509Certificate certificate) {
                if (!fits(key, certificate)) {
                    throw source.problem(
                            "has a key that is not the one of the certificate " + certificate.getSubjectX500Principal()
                                    + ". Give that certificate's key, and put it before its issuers",
                            null);
                }
                certificates.add(certificate);
            }
        }
        if (certificates.isEmpty()) {
            throw source.problem("has no private key. It may be a trust store", null);
        }
        if (certificates.stream().noneMatch(OwnKeys::isValidToday)) {
            X509Certificate stale = certificates.get(0);
            throw source.problem(
                    "has the certificate " + stale.getSubjectX500Principal()
                            + ", which is expired or not yet valid: it runs from "
                            + stale.getNotBefore().toInstant() + " to "
                            + stale.getNotAfter().toInstant() + ". Replace it, or check this machine's clock",
                    null);
        }
        KeyManagerFactory managers = managers(source.settings().get(TlsKeys.KEYMANAGER_ALGORITHM));
        managers.init(store, password);
        return new OwnKeys(managers, List.copyOf(certificates));
    }

    private static KeyManagerFactory managers(String algorithm) {
        try {
            return KeyManagerFactory.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new ConfigException(TlsKeys.KEYMANAGER_ALGORITHM.name(), algorithm, "expected SunX509 or PKIX");
        }
    }

    private static boolean isValidToday(X509Certificate certificate) {
        Instant now = Instant.now();
        return !now.isBefore(certificate.getNotBefore().toInstant())
                && !now.isAfter(certificate.getNotAfter().toInstant());
    }

    /** A kind of key that cannot be tried out here is left to the handshake. */
    private static boolean fits(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(key.getAlgorithm());
        if (algorithm == null) {
            return true;
        }
        byte[] sample = certificate.getEncoded();
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        signature.update(sample);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        signature.update(sample);
        try {
            return signature.verify(signed);
        } catch (SignatureException ofAnotherSize) {
            return false;
        }
    }
}
