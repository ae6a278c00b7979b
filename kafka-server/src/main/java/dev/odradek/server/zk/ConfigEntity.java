package dev.odradek.server.zk;

import org.jspecify.annotations.Nullable;

/**
 * Something that has a node under {@code /config}. Names are as users type them, and never empty.
 *
 * @param name null for the default of its type, which topics do not have
 * @param clientId only for {@link Type#USER_CLIENT}, where null is the default for that user's clients
 */
public record ConfigEntity(
        Type type, @Nullable String name, @Nullable String clientId) {
    private static final String DEFAULT = "<default>";

    /** The kinds of entity. */
    public enum Type {
        TOPIC("topics"),
        BROKER("brokers"),
        CLIENT("clients"),
        USER("users"),
        /** One client id of one user. */
        USER_CLIENT("users"),
        IP("ips");

        final String folder;

        Type(String folder) {
            this.folder = folder;
        }
    }

    public ConfigEntity {
        if ("".equals(name) || "".equals(clientId) || (type == Type.TOPIC && name == null)) {
            throw new IllegalArgumentException("the name of an entity may not be empty");
        }
    }

    public static ConfigEntity topic(String name) {
        return new ConfigEntity(Type.TOPIC, name, null);
    }

    public static ConfigEntity broker(int id) {
        return new ConfigEntity(Type.BROKER, Integer.toString(id), null);
    }

    public static ConfigEntity brokerDefaults() {
        return new ConfigEntity(Type.BROKER, null, null);
    }

    public static ConfigEntity client(@Nullable String clientId) {
        return new ConfigEntity(Type.CLIENT, clientId, null);
    }

    public static ConfigEntity user(@Nullable String user) {
        return new ConfigEntity(Type.USER, user, null);
    }

    public static ConfigEntity userClient(@Nullable String user, @Nullable String clientId) {
        return new ConfigEntity(Type.USER_CLIENT, user, clientId);
    }

    public static ConfigEntity ip(@Nullable String address) {
        return new ConfigEntity(Type.IP, address, null);
    }

    /** The inverse of {@link #path}. Throws IllegalArgumentException if no entity has that path. */
    static ConfigEntity parse(String path) {
        String[] parts = path.split("/", -1);
        if (parts.length == 4 && parts[0].equals(Type.USER.folder) && parts[2].equals(Type.CLIENT.folder)) {
            return userClient(unescape(parts[1]), unescape(parts[3]));
        }
        for (Type type : Type.values()) {
            if (parts.length == 2 && parts[0].equals(type.folder)) {
                return new ConfigEntity(type, unescape(parts[1]), null);
            }
        }
        throw new IllegalArgumentException("'" + path + "' names no topic, broker, client, user or address");
    }

    /** Relative to {@code /config}, such as {@code users/alice/clients/<default>}. */
    String path() {
        String first = type.folder + "/" + escape(name);
        return type == Type.USER_CLIENT ? first + "/" + Type.CLIENT.folder + "/" + escape(clientId) : first;
    }

    private static String escape(@Nullable String name) {
        if (name == null) {
            return DEFAULT;
        }
        String escaped = Escaping.escape(name);
        // ZooKeeper takes these two for relative paths.
        return name.equals(".") || name.equals("..") ? escaped.replace(".", "%2E") : escaped;
    }

    private static @Nullable String unescape(String node) {
        return node.equals(DEFAULT) ? null : Escaping.unescape(node);
    }

    @Override
    public String toString() {
        return path();
    }
}
