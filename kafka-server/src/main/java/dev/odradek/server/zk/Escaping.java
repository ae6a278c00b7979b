package dev.odradek.server.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** The percent-encoding in which Kafka stores the names of users and clients. */
final class Escaping {
    private Escaping() {}

    static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("*", "%2A").replace("+", "%20");
    }

    /** Throws IllegalArgumentException if a percent sign stands for nothing. */
    static String unescape(String stored) {
        return URLDecoder.decode(stored, UTF_8);
    }
}
