package dev.odradek.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** One password in Kafka's stored form: {@code NAME:VALUE,...}, which holds all that decoding needs but the secret. */
final class PasswordCipher {
    private static final int SALT_BYTES = 256;
    private static final int GCM_TAG_BITS = 128;

    private final Map<String, String> fields = new TreeMap<>();

    private PasswordCipher() {}

    /** Throws a ConfigException if the {@link PasswordKeys} among the settings do not go together. */
    static String encode(String password, String secret, Settings settings) {
        try {
            return new PasswordCipher().encrypt(password, secret, settings);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ConfigException("Cannot encode a password: " + e.getMessage() + ". Check " + PasswordKeys.CIPHER
                    + ", " + PasswordKeys.KEY_FACTORY + " and " + PasswordKeys.KEY_BITS + ".");
        }
    }

    /** Empty if the text is not an encoded password, or was encoded with another secret. */
    static Optional<String> decode(String text, String secret) {
        try {
            return new PasswordCipher().decrypt(text, secret);
        } catch (GeneralSecurityException | IllegalArgumentException | CharacterCodingException e) {
            return Optional.empty();
        }
    }

    private String encrypt(String password, String secret, Settings settings) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(settings.get(PasswordKeys.CIPHER));
        fields.put("cipherAlgorithm", cipher.getAlgorithm());
        fields.put("keyFactoryAlgorithm", settings.get(PasswordKeys.KEY_FACTORY));
        fields.put("keyLength", String.valueOf(settings.get(PasswordKeys.KEY_BITS)));
        fields.put("iterations", String.valueOf(settings.get(PasswordKeys.ITERATIONS)));
        fields.put("passwordLength", String.valueOf(password.length()));
        putBytes("salt", random(SALT_BYTES));
        putBytes("initializationVector", random(isGcm() ? 12 : cipher.getBlockSize()));
        if (isGcm()) {
            fields.put("authenticationTagLength", String.valueOf(GCM_TAG_BITS));
        }
        cipher.init(Cipher.ENCRYPT_MODE, key(secret), parameters());
        putBytes("encryptedPassword", cipher.doFinal(password.getBytes(UTF_8)));
        return fields.entrySet().stream()
                .map(field -> field.getKey() + ":" + field.getValue())
                .collect(joining(","));
    }

    private Optional<String> decrypt(String text, String secret)
            throws GeneralSecurityException, CharacterCodingException {
        for (String field : text.split(",", -1)) {
            String[] parts = field.split(":", 2);
            fields.put(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
        }
        Cipher cipher = Cipher.getInstance(text("cipherAlgorithm"));
        cipher.init(Cipher.DECRYPT_MODE, key(secret), parameters());
        // CBC lets a wrong secret through now and then, but hardly with well-formed text of the right length.
        String password = UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(cipher.doFinal(bytes("encryptedPassword"))))
                .toString();
        return password.length() == number("passwordLength") ? Optional.of(password) : Optional.empty();
    }

    private SecretKeySpec key(String secret) throws GeneralSecurityException {
        byte[] derived = SecretKeyFactory.getInstance(text("keyFactoryAlgorithm"))
                .generateSecret(
                        new PBEKeySpec(secret.toCharArray(), bytes("salt"), number("iterations"), number("keyLength")))
                .getEncoded();
        return new SecretKeySpec(derived, text("cipherAlgorithm").split("/", 2)[0]);
    }

    private AlgorithmParameterSpec parameters() {
        byte[] vector = bytes("initializationVector");
        return isGcm() ? new GCMParameterSpec(number("authenticationTagLength"), vector) : new IvParameterSpec(vector);
    }

    private boolean isGcm() {
        return text("cipherAlgorithm").startsWith("AES/GCM/");
    }

    private String text(String field) {
        return fields.getOrDefault(field, "");
    }

    private int number(String field) {
        return Integer.parseInt(text(field));
    }

    private byte[] bytes(String field) {
        return Base64.getDecoder().decode(text(field));
    }

    private void putBytes(String field, byte[] value) {
        fields.put(field, Base64.getEncoder().encodeToString(value));
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}
