package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Keeps the passwords among a broker's settings from reaching ZooKeeper in clear text. */
public final class StoredPasswords {
    /** Kafka encodes the values of these keys, whatever listener's prefix they have. */
    private static final List<String> KEYS = List.of(
            "ssl.key.password",
            "ssl.keystore.password",
            "ssl.keystore.key",
            "ssl.keystore.certificate.chain",
            "ssl.truststore.password",
            "ssl.truststore.certificates",
            "sasl.jaas.config");

    private final Settings encoder;

    /** The settings need only have the {@link PasswordKeys}. */
    public StoredPasswords(Settings encoder) {
        this.encoder = encoder;
    }

    static boolean isPassword(String name) {
        return KEYS.stream().anyMatch(key -> name.equals(key) || name.endsWith("." + key));
    }

    /** {@code wanted}, with the passwords encoded that are not as in {@code stored}. May throw a ConfigException. */
    public Map<String, String> encodeNew(Map<String, String> stored, Map<String, String> wanted) {
        Map<String, String> result = new HashMap<>(wanted);
        result.replaceAll(
                (name, value) -> isPassword(name) && !value.equals(stored.get(name)) ? encode(name, value) : value);
        return result;
    }

    /** {@code stored}, with what the old secret has encoded now under the present one. */
    public Map<String, String> renew(Map<String, String> stored) {
        Map<String, String> result = new HashMap<>(stored);
        result.replaceAll((name, text) -> isPassword(name)
                ? decodeWith(PasswordKeys.OLD_SECRET, text)
                        .map(password -> encode(name, password))
                        .orElse(text)
                : text);
        return result;
    }

    /** {@code stored} with its passwords in clear text. One that no secret fits is logged and left out. */
    Map<String, String> decodeAll(Map<String, String> stored) {
        Map<String, String> clear = new HashMap<>();
        stored.forEach((name, text) -> {
            try {
                clear.put(name, decode(name, text));
            } catch (ConfigException e) {
                LoggerFactory.getLogger(StoredPasswords.class)
                        .error("Ignoring a setting in ZooKeeper. {}", e.getMessage());
            }
        });
        return clear;
    }

    /** The stored value of any key in clear text. Throws a ConfigException for a password that no secret fits. */
    String decode(String name, String text) {
        if (!isPassword(name)) {
            return text;
        }
        return Stream.of(PasswordKeys.SECRET, PasswordKeys.OLD_SECRET)
                .flatMap(secret -> decodeWith(secret, text).stream())
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        name + " was not encoded with " + PasswordKeys.SECRET + ". Give the secret of that time as "
                                + PasswordKeys.OLD_SECRET + ", or set the password again"));
    }

    private String encode(String name, String password) {
        String secret = secret(PasswordKeys.SECRET)
                .orElseThrow(() -> new ConfigException(name + " is a password, and is stored only encoded. Set "
                        + PasswordKeys.SECRET + " in the broker's server.properties and restart it. With --zookeeper,"
                        + " give the same secret in --add-config."));
        return PasswordCipher.encode(password, secret, encoder);
    }

    private Optional<String> decodeWith(Setting<String> key, String text) {
        return secret(key).flatMap(secret -> PasswordCipher.decode(text, secret));
    }

    private Optional<String> secret(Setting<String> key) {
        return encoder.find(key).filter(secret -> !secret.isEmpty());
    }
}
