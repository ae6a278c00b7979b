package dev.odradek.server.config;

import dev.odradek.config.ValueType;
import dev.odradek.network.HostPort;
import java.util.List;

/** The form of a ZooKeeper connect string: servers with commas between, then an optional chroot. */
public final class ZooKeeperAddress {
    private static final int DEFAULT_PORT = 2181;

    private ZooKeeperAddress() {}

    /** Returns {@code text} without stray spaces, or throws IllegalArgumentException with the problem. */
    public static String check(String text) {
        if (text.contains(";")) {
            throw new IllegalArgumentException("put commas between the servers, not semicolons");
        }
        if (text.contains("://")) {
            throw new IllegalArgumentException("write HOST:PORT without a scheme, such as localhost:2181");
        }
        int slash = text.indexOf('/');
        List<String> servers = ValueType.readList(slash < 0 ? text : text.substring(0, slash));
        if (servers.isEmpty()) {
            throw new IllegalArgumentException("name at least one server, such as localhost:2181");
        }
        servers.forEach(ZooKeeperAddress::checkServer);
        return String.join(",", servers)
                + (slash < 0 ? "" : checkChroot(text.substring(slash).strip()));
    }

    private static void checkServer(String server) {
        boolean hasPort = server.lastIndexOf(':') > server.lastIndexOf(']');
        HostPort address = HostPort.parse(hasPort ? server : server + ":" + DEFAULT_PORT);
        if (address.host().isEmpty()) {
            throw new IllegalArgumentException("'" + server + "' names no host");
        }
    }

    private static String checkChroot(String chroot) {
        if (chroot.contains(",")) {
            throw new IllegalArgumentException("write the chroot once, after the last server: zk1:2181,zk2:2181/kafka");
        }
        String path = chroot.endsWith("/") ? chroot.substring(0, chroot.length() - 1) : chroot;
        if (!path.matches("(/(?!\\.{1,2}(/|$))[^/\\p{Cntrl}]+)*")) {
            throw new IllegalArgumentException("the chroot '" + chroot + "' is not a ZooKeeper path, such as /kafka");
        }
        return path;
    }
}
