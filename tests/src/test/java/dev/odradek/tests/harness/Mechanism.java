package dev.odradek.tests.harness;

/** The SASL mechanisms that take a name and a password. */
public enum Mechanism {
    PLAIN,
    SCRAM_SHA_256,
    SCRAM_SHA_512;

    public String saslName() {
        return name().replace('_', '-');
    }

    /** A value for sasl.jaas.config. */
    public String jaasEntry(String user, String password, String moreOptions) {
        return "org.apache.kafka.common.security.%s required username=\"%s\" password=\"%s\" %s;"
                .formatted(
                        this == PLAIN ? "plain.PlainLoginModule" : "scram.ScramLoginModule",
                        user,
                        password,
                        moreOptions);
    }
}
