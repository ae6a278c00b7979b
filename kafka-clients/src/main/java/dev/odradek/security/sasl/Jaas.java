package dev.odradek.security.sasl;

import dev.odradek.common.config.ConfigException;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;

/** Reads JAAS entries. A syntax error says where it is and never what stands there, which may be a password. */
public final class Jaas {
    private static final String FILE_PROPERTY = "java.security.auth.login.config";
    private static final Set<String> FLAGS = Set.of("required", "requisite", "sufficient", "optional");
    private static final Pattern LINE_NUMBER = Pattern.compile("Line (\\d+):");

    private final String key;
    private final StreamTokenizer tokens;

    private Jaas(String key, String text) {
        this.key = key;
        // The JDK reads its files with this class too, so escapes and comments mean the same in both places.
        tokens = new StreamTokenizer(new StringReader(text));
        tokens.ordinaryChars('-', '9');
        "-.0123456789_$@".chars().forEach(letter -> tokens.wordChars(letter, letter));
        tokens.slashSlashComments(true);
        tokens.slashStarComments(true);
    }

    /** The one entry that {@code key}, a form of sasl.jaas.config, holds. */
    public static JaasEntry parse(String key, String text) {
        return new Jaas(key, text).readEntry();
    }

    /** The entries of a section of the JVM's JAAS file. Empty without a file, or without that section. */
    public static List<JaasEntry> section(String name) {
        AppConfigurationEntry[] found = loadFile().getAppConfigurationEntry(name);
        List<JaasEntry> entries = new ArrayList<>();
        for (AppConfigurationEntry entry : found == null ? new AppConfigurationEntry[0] : found) {
            Map<String, String> options = new HashMap<>();
            entry.getOptions().forEach((option, value) -> options.put(option, String.valueOf(value)));
            entries.add(
                    new JaasEntry("the JAAS file's section " + name, entry.getLoginModuleName(), Map.copyOf(options)));
        }
        return entries;
    }

    private static Configuration loadFile() {
        try {
            return Configuration.getConfiguration();
        } catch (SecurityException e) {
            // The JDK's message quotes the text that it stumbled over, so neither it nor the exception goes further.
            Matcher line = LINE_NUMBER.matcher(String.valueOf(e.getMessage()));
            throw new ConfigException("The JAAS file " + System.getProperty(FILE_PROPERTY, "of this JVM")
                    + (line.find()
                            ? " has a syntax error in line " + line.group(1)
                            : " is missing, unreadable or cut short")
                    + ". Check -D" + FILE_PROPERTY + ", that values are in double quotes, and that each entry and each"
                    + " section ends with a semicolon");
        }
    }

    private JaasEntry readEntry() {
        if (next() != StreamTokenizer.TT_WORD) {
            throw malformed("it does not begin with the name of a login module");
        }
        String module = tokens.sval;
        if (next() != StreamTokenizer.TT_WORD || !FLAGS.contains(tokens.sval.toLowerCase(Locale.ROOT))) {
            throw malformed("the word 'required' must follow the name of the login module");
        }
        Map<String, String> options = new HashMap<>();
        for (int number = 1; next() != ';'; number++) {
            if (tokens.ttype == StreamTokenizer.TT_EOF) {
                throw malformed("the semicolon at its end, or a closing quote, is missing");
            }
            String option = tokens.sval;
            if (option == null || next() != '=' || next() == StreamTokenizer.TT_EOF || tokens.sval == null) {
                throw malformed("option " + number + " is not of the form name=\"value\"");
            }
            options.put(option, tokens.sval);
        }
        if (next() != StreamTokenizer.TT_EOF) {
            throw malformed("it takes one login module, and text follows the first semicolon");
        }
        return new JaasEntry(key, module, Map.copyOf(options));
    }

    private int next() {
        try {
            return tokens.nextToken();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ConfigException malformed(String problem) {
        return new ConfigException(key + " cannot be read: " + problem
                + ". Write it as: LOGIN_MODULE required username=\"NAME\" password=\"PASSWORD\";");
    }
}
