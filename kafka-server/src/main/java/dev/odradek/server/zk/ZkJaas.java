package dev.odradek.server.zk;

import dev.odradek.common.config.ConfigException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;

/** The sections of the JVM's JAAS file that ZooKeeper's own code logs in with. */
public final class ZkJaas {
    public static final String FILE_PROPERTY = "java.security.auth.login.config";

    private static final String KAFKA_PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
    private static final String DIGEST = "org.apache.zookeeper.server.auth.DigestLoginModule";

    private ZkJaas() {}

    /**
     * Whether the file has this section, which is then fit for ZooKeeper. Kafka's PlainLoginModule, which many files
     * name there, is replaced by ZooKeeper's module with the same options. An unreadable file is a ConfigException.
     */
    public static synchronized boolean prepare(String section) {
        Configuration file = load();
        AppConfigurationEntry[] entries = file.getAppConfigurationEntry(section);
        if (entries == null) {
            return false;
        }
        if (Arrays.stream(entries).anyMatch(entry -> entry.getLoginModuleName().equals(KAFKA_PLAIN))) {
            Configuration.setConfiguration(new Configuration() {
                @Override
                public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
                    return name.equals(section)
                            ? Arrays.stream(entries).map(ZkJaas::withDigest).toArray(AppConfigurationEntry[]::new)
                            : file.getAppConfigurationEntry(name);
                }
            });
        }
        return true;
    }

    static boolean usesDigest(String section) {
        return Arrays.stream(load().getAppConfigurationEntry(section))
                .allMatch(entry -> entry.getLoginModuleName().equals(DIGEST));
    }

    /** ZooKeeper's client tells only that a login failed. Repeating our half of it shows which half. */
    static String whyLoginFails(String section) {
        try {
            LoginContext login = new LoginContext(section);
            login.login();
            login.logout();
            return "ZooKeeper refused it. Check the user and password against the Server section of ZooKeeper's JAAS"
                    + " file, or with Kerberos that zookeeper/HOST is the server's principal.";
        } catch (LoginException e) {
            String cause =
                    String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
            return (cause.contains("CallbackHandler") ? "there is no key or ticket for the principal" : cause)
                    + ". Check the section's module, and with Kerberos its principal, its keyTab and the KDC.";
        }
    }

    private static AppConfigurationEntry withDigest(AppConfigurationEntry entry) {
        return entry.getLoginModuleName().equals(KAFKA_PLAIN)
                ? new AppConfigurationEntry(DIGEST, entry.getControlFlag(), entry.getOptions())
                : entry;
    }

    private static Configuration load() {
        try {
            return Configuration.getConfiguration();
        } catch (SecurityException e) {
            // The JDK's message quotes the word that it stumbled over, which may be a password.
            String path = System.getProperty(FILE_PROPERTY, "");
            Matcher line = Pattern.compile("Line (\\d+)").matcher(String.valueOf(e.getMessage()));
            throw new ConfigException("Cannot use the JAAS file " + path + ": "
                    + (Files.isReadable(Path.of(path))
                            ? "it is malformed" + (line.find() ? " near line " + line.group(1) : "")
                                    + ". Each section reads NAME { MODULE required KEY=\"VALUE\"; };"
                            : "it cannot be read. Correct -D" + FILE_PROPERTY + "."));
        }
    }
}
