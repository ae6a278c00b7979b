package dev.odradek.security.sasl;

import dev.odradek.common.config.ConfigException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The SASL mechanisms, and the names of Kafka's classes that select them. No class is ever loaded by such a name. */
public enum Mechanism {
    PLAIN("PlainLoginModule", "PlainServerCallbackHandler"),
    SCRAM_SHA_256("ScramLoginModule", "ScramServerCallbackHandler"),
    SCRAM_SHA_512("ScramLoginModule", "ScramServerCallbackHandler"),
    OAUTHBEARER(
            "OAuthBearerLoginModule",
            "OAuthBearerLoginCallbackHandler",
            "OAuthBearerValidatorCallbackHandler",
            "OAuthBearerSaslClientCallbackHandler",
            "OAuthBearerUnsecuredLoginCallbackHandler",
            "OAuthBearerUnsecuredValidatorCallbackHandler",
            "OAuthBearerRefreshingLogin"),
    GSSAPI("Krb5LoginModule", "KerberosClientCallbackHandler", "SaslServerCallbackHandler", "KerberosLogin");

    private static final List<String> BUILT_IN_PACKAGES = List.of(
            "org.apache.kafka.common.security.", "dev.odradek.common.security.", "com.sun.security.auth.module.");

    private static final List<String> CLASS_KEYS = List.of(
            "sasl.login.class",
            "sasl.login.callback.handler.class",
            "sasl.client.callback.handler.class",
            "sasl.server.callback.handler.class");

    private static final List<String> DEFAULT_CLASSES = List.of("DefaultLogin", "SaslClientCallbackHandler");

    private final String loginModule;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> otherClasses;

    Mechanism(String loginModule, String... otherClasses) {
        this.loginModule = loginModule;
        this.otherClasses = List.of(otherClasses);
    }

    /** Any letter case is taken. */
    public static Optional<Mechanism> named(String name) {
        return Arrays.stream(values())
                .filter(mechanism -> mechanism.toString().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The simple name of one of Kafka's or the JDK's security classes, or empty text for anybody else's. */
    public static String builtInName(String className) {
        return BUILT_IN_PACKAGES.stream().anyMatch(className::startsWith)
                ? className.substring(className.lastIndexOf('.') + 1)
                : "";
    }

    /** The simple name. */
    public String loginModule() {
        return loginModule;
    }

    /** The first entry that is for this mechanism. Throws a ConfigException if any has an unknown login module. */
    public Optional<JaasEntry> entryIn(List<JaasEntry> entries) {
        for (JaasEntry entry : entries) {
            if (Arrays.stream(values()).noneMatch(mechanism -> mechanism.owns(entry))) {
                throw new ConfigException("The login module " + entry + " is not one of Kafka's own, and Odradek loads"
                        + " no other. For " + this + ", give the full name of " + loginModule);
            }
        }
        return entries.stream().filter(this::owns).findFirst();
    }

    private boolean owns(JaasEntry entry) {
        return builtInName(entry.loginModule()).equals(loginModule);
    }

    /** Throws a ConfigException if a setting names a callback handler or login class that this one does not have. */
    public void checkClassesIn(Map<String, String> settings) {
        for (String key : CLASS_KEYS) {
            String className = settings.getOrDefault(key, "").strip();
            String name = builtInName(className);
            if (!className.isEmpty() && !otherClasses.contains(name) && !DEFAULT_CLASSES.contains(name)) {
                throw new ConfigException(
                        key,
                        className,
                        "it is not one of Kafka's own classes for " + this
                                + ", and Odradek loads no other. Remove the key to use the built-in one");
            }
        }
    }

    /** As in settings and on the wire. */
    @Override
    public String toString() {
        return name().replace('_', '-');
    }
}
