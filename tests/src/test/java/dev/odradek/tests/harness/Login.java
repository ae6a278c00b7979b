package dev.odradek.tests.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Where a client connects, and the settings with which it says who it is. They suit Apache's client and ours. */
public record Login(Listener listener, Map<String, String> settings) {
    /** The only one in super.users. */
    public static final String ADMIN = "admin";

    /** Has ClusterAction, and no other permission. */
    public static final String BROKER = "broker";

    /** Those with a password for each mechanism. The others need ACLs, which a test gives on resources of its own. */
    public static final List<String> USERS =
            List.of(ADMIN, BROKER, "alice", "bob", "carol", "dave", "erin", "frank", "visitor");

    /** For a test that needs many principals. They log in by PLAIN only. */
    public static final List<String> NUMBERED_USERS =
            IntStream.range(0, 100).mapToObj(number -> "user" + number).toList();

    public static String passwordOf(String user) {
        return user + "-secret";
    }

    /** By certificate on SSL, where any name will do, and by PLAIN where there is SASL. */
    public static Login of(Listener listener, String user) {
        return listener.hasSasl()
                ? of(listener, Mechanism.PLAIN, user)
                : listener.hasTls() ? byCertificate(Keys.of(user)) : anonymous(listener);
    }

    public static Login of(Listener listener, Mechanism mechanism, String user) {
        return of(listener, mechanism, user, passwordOf(user));
    }

    public static Login of(Listener listener, Mechanism mechanism, String user, String password) {
        return anonymous(listener)
                .with("sasl.mechanism", mechanism.saslName())
                .with("sasl.jaas.config", mechanism.jaasEntry(user, password, ""));
    }

    /** With a file from {@link Keys}. */
    public static Login byCertificate(Path pem) {
        return anonymous(Listener.SSL).with("ssl.keystore.type", "PEM").with("ssl.keystore.location", pem);
    }

    /** Speaks the listener's protocol and trusts the brokers, but has no credentials. */
    public static Login anonymous(Listener listener) {
        var login = new Login(listener, Map.of("security.protocol", listener.protocol()));
        return listener.hasTls()
                ? login.with("ssl.truststore.type", "PEM").with("ssl.truststore.location", Keys.authority())
                : login;
    }

    public Login with(String key, Object value) {
        Map<String, String> all = new TreeMap<>(settings);
        all.put(key, value.toString());
        return new Login(listener, all);
    }

    @Override
    public String toString() {
        return listener + " " + settings.getOrDefault("sasl.mechanism", "without SASL");
    }
}
