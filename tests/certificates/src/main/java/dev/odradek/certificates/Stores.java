package dev.odradek.certificates;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Writes key stores and PEM files, each under a new name. */
record Stores(Path folder) {
    interface Content {
        void addTo(KeyStore store) throws KeyStoreException;
    }

    Path write(StoreFormat format, Content content) {
        return unchecked(() -> {
            KeyStore store = KeyStore.getInstance(format.name());
            store.load(null, null);
            content.addTo(store);
            Path file = newFile(format);
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, Certified.PASSWORD.toCharArray());
            }
            return file;
        });
    }

    Path write(String pem) {
        return unchecked(() -> Files.writeString(newFile(StoreFormat.PEM), pem));
    }

    private Path newFile(StoreFormat format) {
        String extension = "." + format.name().toLowerCase(Locale.ROOT);
        return unchecked(
                () -> Files.createTempFile(Files.createDirectories(folder.toAbsolutePath()), "tls", extension));
    }

    /** As a properties file gives text whose lines end in a space and a backslash. */
    static String oneLine(String pem) {
        return pem.strip().replaceAll("\\R", " ");
    }

    static <T> T unchecked(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
