package dev.odradek.security.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Reads PEM text, whose line breaks a properties file may have turned into spaces. What is wrong is thrown as an
 * IllegalArgumentException, with a message that follows the name of the source and shows none of the text.
 */
final class Pem {
    private static final String CONVERT = "Convert it with: openssl pkcs8 -topk8 -v2 aes-256-cbc";

    private Pem() {}

    /** At least one. */
    static List<X509Certificate> certificates(String text) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (byte[] encoded : blocks("CERTIFICATE", text)) {
                certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(encoded)));
            }
        } catch (CertificateException e) {
            throw new IllegalArgumentException("has a damaged certificate. Copy it again", e);
        }
        if (certificates.isEmpty()) {
            throw new IllegalArgumentException("has no certificate. Expected -----BEGIN CERTIFICATE-----");
        }
        return certificates;
    }

    /** The key that is meant to go with {@code certified}. */
    static PrivateKey privateKey(String text, @Nullable String password, PublicKey certified) {
        try {
            return KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(encodedKey(text, password));
        } catch (InvalidKeySpecException | NoSuchAlgorithmException e) {
            throw new IllegalArgumentException(
                    "has no " + certified.getAlgorithm() + " key, as its certificate has. Give the certificate's key",
                    e);
        }
    }

    private static PKCS8EncodedKeySpec encodedKey(String text, @Nullable String password) {
        List<byte[]> plain = blocks("PRIVATE KEY", text);
        List<byte[]> encrypted = blocks("ENCRYPTED PRIVATE KEY", text);
        if (plain.size() + encrypted.size() != 1) {
            throw new IllegalArgumentException(
                    text.contains("RSA PRIVATE KEY") || text.contains("EC PRIVATE KEY")
                            ? "has a key that is not PKCS#8. " + CONVERT
                            : "must have one private key. Expected -----BEGIN PRIVATE KEY-----");
        }
        if (encrypted.isEmpty()) {
            return new PKCS8EncodedKeySpec(plain.get(0));
        }
        if (password == null) {
            throw new IllegalArgumentException("has an encrypted key. Set ssl.key.password");
        }
        return decrypt(encrypted.get(0), password);
    }

    private static PKCS8EncodedKeySpec decrypt(byte[] encrypted, String password) {
        try {
            EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(encrypted);
            AlgorithmParameters parameters = info.getAlgParameters();
            // PBES2 is a family, whose member only its parameters name.
            String scheme = info.getAlgName().equals("PBES2") ? parameters.toString() : info.getAlgName();
            Cipher cipher = Cipher.getInstance(scheme);
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(password.toCharArray())),
                    parameters);
            return info.getKeySpec(cipher);
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalArgumentException("has a key whose encryption Java cannot read. " + CONVERT, e);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("has a key that ssl.key.password does not open. Correct it", e);
        }
    }

    private static List<byte[]> blocks(String label, String text) {
        return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END " + label + "-----")
                .matcher(text)
                .results()
                .map(block -> decode(block.group(1)))
                .toList();
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getMimeDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("has a damaged PEM block. Copy it again", e);
        }
    }
}
