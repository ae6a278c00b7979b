package dev.odradek.certificates;

/** The ways in which Kafka's settings can give keys and certificates. */
public enum StoreFormat {
    JKS,
    PKCS12,
    PEM,
    /** PEM text in the settings themselves. */
    INLINE
}
