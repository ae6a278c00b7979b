package dev.odradek.network;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address as users write it, not yet resolved. */
public record HostPort(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([0-9a-zA-Z:.%]+)]|([0-9a-zA-Z._%:-]*)):(\\d{1,5})");

    /** Parses {@code host:port} or {@code [v6]:port}. The host may be empty, as in a listener on all interfaces. */
    public static HostPort parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new IllegalArgumentException("'" + text + "' is not HOST:PORT, such as localhost:9092");
        }
        return new HostPort(parts.group(1) != null ? parts.group(1) : parts.group(2), Integer.parseInt(parts.group(3)));
    }

    /** Written out, like {@link #hashCode}: linking a record's own takes 15 ms of a tool's start. */
    @Override
    public boolean equals(Object other) {
        return other instanceof HostPort that && port == that.port && host.equals(that.host);
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
