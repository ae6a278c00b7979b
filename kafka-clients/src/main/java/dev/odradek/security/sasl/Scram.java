package dev.odradek.security.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The arithmetic of SCRAM (RFC 5802) for one hash. As in Kafka, a password is its UTF-8 bytes, without SASLprep. */
public enum Scram {
    SHA_256(256, 1),
    SHA_512(512, 2);

    public static final int MIN_ITERATIONS = 4096;

    private static final int MAX_ITERATIONS = 16384;

    public static final String ITERATIONS_RULE =
            "A credential takes " + MIN_ITERATIONS + " to " + MAX_ITERATIONS + " iterations.";

    private static final int NONCE_BITS = 130;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final int bits;
    private final int wireId;

    Scram(int bits, int wireId) {
        this.bits = bits;
        this.wireId = wireId;
    }

    public static Optional<Scram> withWireId(int wireId) {
        return Arrays.stream(values()).filter(scram -> scram.wireId == wireId).findFirst();
    }

    public static Optional<Scram> named(String mechanismName) {
        return Arrays.stream(values())
                .filter(scram -> scram.mechanismName().equals(mechanismName))
                .findFirst();
    }

    /** For a new credential. */
    public static boolean allowsIterations(int iterations) {
        return iterations >= MIN_ITERATIONS && iterations <= MAX_ITERATIONS;
    }

    /** Serves as a nonce and as a salt. */
    public static String randomText() {
        return textOf(new BigInteger(NONCE_BITS, RANDOM));
    }

    /** Text that cannot be told from {@link #randomText}, and that is the same for the same key and seed. */
    public String madeUpText(byte[] key, String seed) {
        return textOf(new BigInteger(1, hmac(key, seed)).shiftRight(bits - NONCE_BITS));
    }

    /** The form of Kafka's salts. */
    private static String textOf(BigInteger number) {
        return number.toString(Character.MAX_RADIX);
    }

    /** The mechanism's name, which is also the key of a credential among a user's settings. */
    public String mechanismName() {
        return "SCRAM-SHA-" + bits;
    }

    public int wireId() {
        return wireId;
    }

    public int hashBytes() {
        return bits / Byte.SIZE;
    }

    public byte[] saltedPassword(String password, byte[] salt, int iterations) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA" + bits)
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, bits))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    /** A credential with a new salt. */
    public ScramCredential credential(String password, int iterations) {
        byte[] salt = randomText().getBytes(UTF_8);
        return credential(saltedPassword(password, salt, iterations), salt, iterations);
    }

    public ScramCredential credential(byte[] saltedPassword, byte[] salt, int iterations) {
        return new ScramCredential(
                salt, hash(clientKey(saltedPassword)), hmac(saltedPassword, "Server Key"), iterations);
    }

    /** {@code transcript} is the RFC's AuthMessage. */
    public byte[] clientProof(byte[] saltedPassword, String transcript) {
        byte[] clientKey = clientKey(saltedPassword);
        return xor(clientKey, hmac(hash(clientKey), transcript));
    }

    /** Takes the same time wherever the proof differs from the right one. */
    public boolean verifies(byte[] clientProof, ScramCredential credential, String transcript) {
        return clientProof.length == hashBytes()
                && MessageDigest.isEqual(
                        hash(xor(clientProof, hmac(credential.storedKey, transcript))), credential.storedKey);
    }

    public byte[] serverSignature(ScramCredential credential, String transcript) {
        return hmac(credential.serverKey, transcript);
    }

    private byte[] clientKey(byte[] saltedPassword) {
        return hmac(saltedPassword, "Client Key");
    }

    private byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA" + bits);
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    public byte[] hash(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-" + bits).digest(bytes);
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    private static byte[] xor(byte[] left, byte[] right) {
        byte[] result = new byte[left.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = (byte) (left[i] ^ right[i]);
        }
        return result;
    }

    private IllegalStateException unavailable(GeneralSecurityException cause) {
        return new IllegalStateException("This JVM cannot compute " + mechanismName(), cause);
    }
}
