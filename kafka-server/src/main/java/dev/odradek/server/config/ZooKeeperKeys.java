package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.List;

/** How a broker or a tool secures its connection to ZooKeeper, and the znodes. Part of {@link BrokerKeys}. */
public final class ZooKeeperKeys {
    public static final SettingTable TABLE = new SettingTable();
    public static final String NETTY_SOCKET = "org.apache.zookeeper.ClientCnxnSocketNetty";

    public static final Setting<Boolean> SET_ACL = TABLE.ofBoolean("zookeeper.set.acl")
            .byDefault(false)
            .help("Lets only this broker's identity change the znodes that it creates, and read those with secrets."
                    + " Needs a SASL login or a client certificate.");
    public static final Setting<Boolean> TLS =
            TABLE.ofBoolean("zookeeper.ssl.client.enable").byDefault(false).help("Connects to ZooKeeper over TLS.");
    public static final Setting<String> SOCKET = TABLE.ofString("zookeeper.clientCnxnSocket")
            .oneOf(NETTY_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNIO")
            .help("The transport of ZooKeeper's client. If unset, Netty with TLS and NIO without.");
    public static final Setting<String> KEY_STORE = TABLE.ofString("zookeeper.ssl.keystore.location")
            .help("The file with the certificate and key to show to ZooKeeper.");
    public static final Setting<String> KEY_STORE_PASSWORD = TABLE.ofPassword("zookeeper.ssl.keystore.password")
            .help("The password of that key store, and of the key in it.");
    public static final Setting<String> KEY_STORE_TYPE = storeType("zookeeper.ssl.keystore.type");
    public static final Setting<String> TRUST_STORE = TABLE.ofString("zookeeper.ssl.truststore.location")
            .help("The file with the certificates that vouch for ZooKeeper. If unset, the JDK's.");
    public static final Setting<String> TRUST_STORE_PASSWORD =
            TABLE.ofPassword("zookeeper.ssl.truststore.password").help("The password of that trust store.");
    public static final Setting<String> TRUST_STORE_TYPE = storeType("zookeeper.ssl.truststore.type");
    public static final Setting<String> PROTOCOL = TABLE.ofString("zookeeper.ssl.protocol")
            .oneOf("TLSv1.2", "TLSv1.3")
            .help("The one TLS version to use with ZooKeeper. If unset, either; Kafka's default is TLSv1.2.");
    public static final Setting<List<String>> ENABLED_PROTOCOLS = TABLE.ofList("zookeeper.ssl.enabled.protocols")
            .help("The TLS versions to offer to ZooKeeper. Wins over zookeeper.ssl.protocol.");
    public static final Setting<List<String>> CIPHER_SUITES = TABLE.ofList("zookeeper.ssl.cipher.suites")
            .help("The cipher suites to offer to ZooKeeper. If unset, Netty's choice.");
    public static final Setting<String> HOST_CHECK = TABLE.ofString("zookeeper.ssl.endpoint.identification.algorithm")
            .byDefault("HTTPS")
            .checkedBy("HTTPS, or empty", ZooKeeperKeys::hostCheck)
            .help("Checks that ZooKeeper's certificate names the host in zookeeper.connect. Empty turns that off.");
    public static final Setting<Boolean> CRL = TABLE.ofBoolean("zookeeper.ssl.crl.enable")
            .byDefault(false)
            .help("Checks ZooKeeper's certificate against revocation lists. ZooKeeper's client turns this on for the"
                    + " whole JVM.");
    public static final Setting<Boolean> OCSP =
            TABLE.ofBoolean("zookeeper.ssl.ocsp.enable").byDefault(false).help("The same with OCSP.");

    private ZooKeeperKeys() {}

    private static Setting<String> storeType(String name) {
        return TABLE.ofString(name)
                .oneOf("JKS", "PKCS12", "PEM")
                .help("The format of that store. If unset, the file's name must end in .jks, .p12 or .pem.");
    }

    private static String hostCheck(String algorithm) {
        if (!algorithm.isEmpty() && !algorithm.equalsIgnoreCase("HTTPS")) {
            throw new IllegalArgumentException("expected HTTPS, or nothing to accept any host name");
        }
        return algorithm;
    }
}
