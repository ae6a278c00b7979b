package dev.odradek.security.sasl;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What a broker keeps of a password: enough to check a login, and not enough to make one. Immutable. */
public final class ScramCredential {
    final byte[] storedKey;
    final byte[] serverKey;
    private final byte[] salt;
    private final int iterations;

    ScramCredential(byte[] salt, byte[] storedKey, byte[] serverKey, int iterations) {
        this.salt = salt.clone();
        this.storedKey = storedKey;
        this.serverKey = serverKey;
        this.iterations = iterations;
    }

    /** Reads what {@link #format} writes. Empty for any other text. */
    public static Optional<ScramCredential> parse(String text) {
        Map<String, String> fields = new HashMap<>();
        for (String field : text.split(",", -1)) {
            String[] nameAndValue = field.split("=", 2);
            fields.put(nameAndValue[0], nameAndValue[nameAndValue.length - 1]);
        }
        try {
            return Optional.of(new ScramCredential(
                    bytesOf(fields, "salt"),
                    bytesOf(fields, "stored_key"),
                    bytesOf(fields, "server_key"),
                    Integer.parseInt(fields.getOrDefault("iterations", ""))));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static byte[] bytesOf(Map<String, String> fields, String name) {
        byte[] bytes = Base64.getDecoder().decode(fields.getOrDefault(name, ""));
        if (bytes.length == 0) {
            throw new IllegalArgumentException(name + " is missing");
        }
        return bytes;
    }

    /** The value in a user's znode. It lets its reader guess passwords offline, so it is shown to nobody. */
    public String format() {
        Base64.Encoder base64 = Base64.getEncoder();
        return "salt=" + base64.encodeToString(salt) + ",stored_key=" + base64.encodeToString(storedKey)
                + ",server_key=" + base64.encodeToString(serverKey) + ",iterations=" + iterations;
    }

    public byte[] salt() {
        return salt.clone();
    }

    public int iterations() {
        return iterations;
    }
}
