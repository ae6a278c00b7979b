package dev.odradek.config;

import dev.odradek.common.config.SslConfigs;
import java.util.List;

/** The TLS settings that clients and brokers share. An empty value counts as not set, but for a key store's password. */
public final class TlsKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> KEYSTORE_TYPE = TABLE.ofString(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG)
            .byDefault("JKS")
            .help("The format of the key store: JKS, PKCS12 or PEM.");
    public static final Setting<String> KEYSTORE_LOCATION = TABLE.ofString(SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG)
            .help("The file with the private key and its certificate chain.");
    public static final Setting<String> KEYSTORE_PASSWORD = TABLE.ofPassword(SslConfigs.SSL_KEYSTORE_PASSWORD_CONFIG)
            .help("The password of a JKS or PKCS12 key store.");
    public static final Setting<String> KEY_PASSWORD = TABLE.ofPassword(SslConfigs.SSL_KEY_PASSWORD_CONFIG)
            .help("The password of the private key. If unset, the key store's.");
    public static final Setting<String> KEYSTORE_KEY = TABLE.ofPassword(SslConfigs.SSL_KEYSTORE_KEY_CONFIG)
            .help("The private key as PKCS#8 PEM text, in place of a file.");
    public static final Setting<String> KEYSTORE_CERTIFICATE_CHAIN = TABLE.ofPassword(
                    SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG)
            .help("The certificates of ssl.keystore.key as PEM text, its own first.");
    public static final Setting<String> TRUSTSTORE_TYPE = TABLE.ofString(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG)
            .byDefault("JKS")
            .help("The format of the trust store: JKS, PKCS12 or PEM.");
    public static final Setting<String> TRUSTSTORE_LOCATION = TABLE.ofString(SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG)
            .help("The file with the certificates to trust. If unset, the JVM's.");
    public static final Setting<String> TRUSTSTORE_PASSWORD = TABLE.ofPassword(
                    SslConfigs.SSL_TRUSTSTORE_PASSWORD_CONFIG)
            .help("The password of a JKS or PKCS12 trust store.");
    public static final Setting<String> TRUSTSTORE_CERTIFICATES = TABLE.ofPassword(
                    SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG)
            .help("The certificates to trust as PEM text, in place of a file.");
    public static final Setting<String> ENDPOINT_IDENTIFICATION_ALGORITHM = TABLE.ofString(
                    SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG)
            .byDefault("https")
            .allowing("https, or empty", name -> name.isEmpty() || name.equalsIgnoreCase("https"))
            .help("A broker's certificate must name the host that was dialled, unless this is empty.");
    public static final Setting<List<String>> ENABLED_PROTOCOLS = TABLE.ofList(SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG)
            .byDefault(List.of("TLSv1.2", "TLSv1.3"))
            .oneOf("TLSv1.3", "TLSv1.2", "TLSv1.1", "TLSv1")
            .help("The versions of TLS to agree to. Those before 1.2 are never used.");
    public static final Setting<String> PROTOCOL = TABLE.ofString(SslConfigs.SSL_PROTOCOL_CONFIG)
            .byDefault("TLSv1.3")
            .oneOf("TLSv1.3", "TLSv1.2", "TLS", "SSL")
            .help("With TLSv1.2, the side that connects does not offer 1.3.");
    public static final Setting<List<String>> CIPHER_SUITES = TABLE.ofList(SslConfigs.SSL_CIPHER_SUITES_CONFIG)
            .byDefault(List.of())
            .help("The cipher suites to agree to, by their Java names. If empty, the engine's defaults.");
    public static final Setting<String> PROVIDER = TABLE.ofString(SslConfigs.SSL_PROVIDER_CONFIG)
            .help("A security provider of the JVM, such as SunJSSE, to use in place of the native engine.");
    public static final Setting<String> KEYMANAGER_ALGORITHM = TABLE.ofString(
                    SslConfigs.SSL_KEYMANAGER_ALGORITHM_CONFIG)
            .byDefault("SunX509")
            .help("The JVM's algorithm that picks a key from the key store.");
    public static final Setting<String> TRUSTMANAGER_ALGORITHM = TABLE.ofString(
                    SslConfigs.SSL_TRUSTMANAGER_ALGORITHM_CONFIG)
            .byDefault("PKIX")
            .help("The JVM's algorithm that checks certificates.");
    public static final Setting<String> SECURE_RANDOM_IMPLEMENTATION = TABLE.ofString(
                    SslConfigs.SSL_SECURE_RANDOM_IMPLEMENTATION_CONFIG)
            .help("The JVM's algorithm for random numbers. Setting it selects the JDK's engine.");

    static {
        builtIn(TABLE.ofString(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG), "ssl.DefaultSslEngineFactory");
        TABLE.ofString("security.providers")
                .allowing("empty, as providers come from the JVM's java.security file", String::isEmpty)
                .help("Kafka's plug-ins that add security providers.");
    }

    private TlsKeys() {}

    /** Declares a key that takes only Kafka's own class, given by its name under {@code common.security}. */
    public static void builtIn(Setting.Builder<String> key, String name) {
        String builtIn = "org.apache.kafka.common.security." + name;
        key.allowing(builtIn, given -> given.isEmpty() || given.equals(builtIn))
                .help("Odradek takes no plug-in here, only the name of Kafka's default.");
    }
}
