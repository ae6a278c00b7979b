package dev.odradek.config;

import dev.odradek.common.config.ConfigException;
import java.util.Objects;

/** Loads the classes that settings name. The name of one of Apache Kafka's classes stands for ours. */
public final class NamedClasses {
    private static final String APACHE_PACKAGE = "org.apache.kafka.";
    private static final String OWN_PACKAGE = "dev.odradek.";

    private NamedClasses() {}

    /** An instance of {@code value}: a class or its name, which was given under {@code key}. */
    public static <T> T instantiate(String key, Object value, Class<T> type) {
        try {
            Class<?> named = resolve(key, value);
            if (!type.isAssignableFrom(named)) {
                throw new ConfigException(key, named.getName(), "expected a class that implements " + type.getName());
            }
            return type.cast(named.getConstructor().newInstance());
        } catch (NoClassDefFoundError e) {
            throw new ConfigException(key, value, "it needs " + e.getMessage() + ", which is not on the class path");
        } catch (ReflectiveOperationException e) {
            throw new ConfigException(
                    key,
                    value,
                    e.getCause() != null
                            ? "its constructor threw " + e.getCause()
                            : "expected a public class with a public constructor without arguments");
        }
    }

    /** The class that {@code value} is or names. */
    public static Class<?> resolve(String key, Object value) {
        try {
            return value instanceof Class<?> loaded
                    ? loaded
                    : load(ownClassName(value.toString().strip()));
        } catch (ClassNotFoundException e) {
            throw new ConfigException(key, value, "there is no such class on the class path");
        }
    }

    /** The name of our class that stands in for one of Apache's. Any other name stays as it is. */
    private static String ownClassName(String name) {
        return name.startsWith(APACHE_PACKAGE) ? OWN_PACKAGE + name.substring(APACHE_PACKAGE.length()) : name;
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(
                name,
                true,
                Objects.requireNonNullElse(
                        Thread.currentThread().getContextClassLoader(), NamedClasses.class.getClassLoader()));
    }
}
