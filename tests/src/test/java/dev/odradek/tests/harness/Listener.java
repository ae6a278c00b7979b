package dev.odradek.tests.harness;

/** The listeners that a test's broker may have, by their names. */
public enum Listener {
    PLAINTEXT,
    /** Demands a client certificate, whose common name is the user. */
    SSL,
    SASL_SSL,
    SASL_PLAINTEXT,
    /** SASL_PLAINTEXT on which a login lasts for {@link #SHORT_SESSION_MS}. */
    SHORT_SESSIONS;

    /** Apache Kafka lets a connection log in again only once a second. */
    public static final int SHORT_SESSION_MS = 1_500;

    public String protocol() {
        return (this == SHORT_SESSIONS ? SASL_PLAINTEXT : this).name();
    }

    boolean hasTls() {
        return protocol().endsWith("SSL");
    }

    boolean hasSasl() {
        return protocol().startsWith("SASL");
    }
}
