package dev.odradek.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.config.ConfigException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads a Java properties file in UTF-8, as any editor saves it. */
public final class PropertiesFile {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private PropertiesFile() {}

    /** Returns a map that the caller may change, or throws ConfigException. */
    public static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try {
            String text = new String(Files.readAllBytes(file), UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw unreadable(file, "it is not UTF-8 text");
            }
            properties.load(new StringReader(text.replace(BYTE_ORDER_MARK, "")));
        } catch (NoSuchFileException e) {
            throw unreadable(file, "there is no such file");
        } catch (AccessDeniedException e) {
            throw unreadable(file, "permission denied");
        } catch (IOException e) {
            throw unreadable(file, String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            throw unreadable(file, "a backslash starts a malformed escape. Write / or \\\\ in paths");
        }
        Map<String, String> values = new TreeMap<>();
        properties.forEach((key, value) -> values.put((String) key, (String) value));
        return values;
    }

    private static ConfigException unreadable(Path file, String reason) {
        return new ConfigException("Cannot read " + file + ": " + reason);
    }
}
