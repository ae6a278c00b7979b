package dev.odradek.security.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the settings say that keys or trusted certificates are: in a file of some type, or in PEM text. */
record Store(
        Settings settings,
        Setting<String> type,
        Setting<String> location,
        Setting<String> password,
        Setting<String> inline) {
    /** Far more than the JVM's own list of authorities, and keeps a wrong path from filling the heap. */
    private static final int MAX_FILE_BYTES = 16 << 20;

    static Store ofKeys(Settings settings) {
        return new Store(
                settings,
                TlsKeys.KEYSTORE_TYPE,
                TlsKeys.KEYSTORE_LOCATION,
                TlsKeys.KEYSTORE_PASSWORD,
                TlsKeys.KEYSTORE_KEY);
    }

    static Store ofTrust(Settings settings) {
        return new Store(
                settings,
                TlsKeys.TRUSTSTORE_TYPE,
                TlsKeys.TRUSTSTORE_LOCATION,
                TlsKeys.TRUSTSTORE_PASSWORD,
                TlsKeys.TRUSTSTORE_CERTIFICATES);
    }

    static Optional<String> given(Settings settings, Setting<String> key) {
        return settings.find(key).filter(value -> !value.isEmpty());
    }

    boolean has(Setting<String> key) {
        return given(settings, key).isPresent();
    }

    boolean isGiven() {
        return has(location) || has(inline);
    }

    boolean isPem() {
        return settings.get(type).equalsIgnoreCase("PEM");
    }

    String pemText() {
        if (has(password)) {
            throw problem("is PEM, which has no password as a whole. Remove " + password, null);
        }
        if (has(inline) && has(location)) {
            throw new ConfigException("Both " + location + " and " + inline + " are set. Keep one");
        }
        return has(inline) ? settings.get(inline) : new String(readFile(), ISO_8859_1);
    }

    /** For any type but PEM. */
    KeyStore open(@Nullable String secret) {
        if (has(inline)) {
            throw new ConfigException(inline + " is PEM text. Set " + type + "=PEM");
        }
        byte[] content = readFile();
        try {
            KeyStore store = KeyStore.getInstance(settings.get(type));
            store.load(new ByteArrayInputStream(content), secret == null ? null : secret.toCharArray());
            return store;
        } catch (KeyStoreException e) {
            throw new ConfigException(type.name(), settings.get(type), "expected JKS, PKCS12 or PEM");
        } catch (IOException | GeneralSecurityException e) {
            if (e.getCause() instanceof UnrecoverableKeyException) {
                throw problem("does not open with " + password + ". Correct the password", e);
            }
            throw problem(
                    new String(content, ISO_8859_1).contains("-----BEGIN ")
                            ? "is a PEM file. Set " + type + "=PEM"
                            : "is damaged, or not a " + settings.get(type) + " store. Check the file and " + type,
                    e);
        }
    }

    /** Empty if there is no file. */
    byte[] readFile() {
        if (!has(location)) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(Path.of(settings.get(location)))) {
            return in.readNBytes(MAX_FILE_BYTES);
        } catch (NoSuchFileException | InvalidPathException e) {
            throw problem("does not exist. Correct the path", e);
        } catch (AccessDeniedException e) {
            throw problem("may not be read by this user. Change its permissions", e);
        } catch (IOException e) {
            throw problem("cannot be read (" + e.getMessage() + "). Correct the path", e);
        }
    }

    /** {@code predicate} is a sentence without its subject, which is this store. */
    ConfigException problem(String predicate, @Nullable Throwable cause) {
        ConfigException problem = new ConfigException(this + " " + predicate);
        problem.initCause(cause);
        return problem;
    }

    @Override
    public String toString() {
        return has(location) ? location + "=" + settings.get(location) : inline.name();
    }
}
