package dev.odradek.server.config;

/** One change to one key. The value is not used by {@code DELETE}. */
public record ConfigEdit(String name, Operation operation, String value) {
    /** In the order of the protocol's numbers. */
    public enum Operation {
        SET,
        DELETE,
        APPEND,
        SUBTRACT
    }
}
