package dev.odradek.common;

import org.jspecify.annotations.Nullable;

/** A broker, at the address that it advertises. */
public record Node(int id, String host, int port, @Nullable String rack) {
    public Node(int id, String host, int port) {
        this(id, host, port, null);
    }

    public String idString() {
        return Integer.toString(id);
    }

    /** Whether only the id is known, as for a replica whose broker is down. */
    public boolean isEmpty() {
        return host.isEmpty() || port < 0;
    }

    public boolean hasRack() {
        return rack != null;
    }

    @Override
    public String toString() {
        return host + ":" + port + " (id: " + id + " rack: " + rack + ")";
    }
}
