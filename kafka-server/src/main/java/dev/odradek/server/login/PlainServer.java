package dev.odradek.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.Scram;
import dev.odradek.server.auth.Identity;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** PLAIN (RFC 4616), for the users that the JAAS entry lists as {@code user_NAME="PASSWORD"}. */
final class PlainServer implements ServerMechanism {
    private static final String USER_PREFIX = "user_";

    /** Hashes are compared, so that not even a password's length shows in the time taken. */
    private final Map<String, byte[]> passwordHashes = new HashMap<>();

    private final byte[] nobodysHash = hash(Scram.randomText());

    PlainServer(Setup setup) {
        setup.jaas().map(JaasEntry::options).orElse(Map.of()).forEach((option, password) -> {
            if (option.startsWith(USER_PREFIX)) {
                passwordHashes.put(option.substring(USER_PREFIX.length()), hash(password));
            }
        });
        if (passwordHashes.isEmpty()) {
            throw new ConfigException("PLAIN is enabled on the listener " + setup.listener() + " but has no users. Set"
                    + " listener.name." + setup.listener().toLowerCase(Locale.ROOT) + ".plain.sasl.jaas.config="
                    + "org.apache.kafka.common.security.plain.PlainLoginModule required user_NAME=\"PASSWORD\";");
        }
    }

    @Override
    public Attempt begin() {
        return this::check;
    }

    private Step check(byte[] token) {
        String[] fields = new String(token, UTF_8).split("\0", 4);
        if (fields.length != 3 || fields[1].isEmpty() || fields[2].isEmpty()) {
            throw new LoginRefusedException("Authentication failed: PLAIN takes a user name and a password");
        }
        String actingAs = fields[0];
        String name = fields[1];
        if (!MessageDigest.isEqual(hash(fields[2]), passwordHashes.getOrDefault(name, nobodysHash))) {
            throw new LoginRefusedException(
                    "Authentication failed: Invalid username or password",
                    (passwordHashes.containsKey(name) ? "wrong password for " : "unknown user ") + name);
        }
        if (!actingAs.isEmpty() && !actingAs.equals(name)) {
            throw new LoginRefusedException("Authentication failed: a user cannot log in to act as another");
        }
        return new Step(new byte[0], new Identity(KafkaPrincipal.user(name), Identity.Proof.SASL), NEVER_EXPIRES);
    }

    private static byte[] hash(String password) {
        return Scram.SHA_256.hash(password.getBytes(UTF_8));
    }
}
