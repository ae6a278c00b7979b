package dev.odradek.common.security.auth;

/** What protects a listener. The order is that of the protocol's ids. */
public enum SecurityProtocol {
    PLAINTEXT,
    SSL,
    SASL_PLAINTEXT,
    SASL_SSL;

    public boolean usesTls() {
        return this == SSL || this == SASL_SSL;
    }

    public boolean usesSasl() {
        return this == SASL_PLAINTEXT || this == SASL_SSL;
    }
}
