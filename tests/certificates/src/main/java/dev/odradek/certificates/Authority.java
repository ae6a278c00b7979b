package dev.odradek.certificates;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.netty.util.NetUtil;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A certificate authority for a test, which keeps its files in one folder. */
public final class Authority {
    private final Stores stores;
    private final X509Bundle root;

    public Authority(Path folder, String name) {
        stores = new Stores(folder);
        root = Stores.unchecked(() -> validUntil(inDays(30))
                .subject("CN=" + name)
                .setIsCertificateAuthority(true)
                .buildSelfSigned());
    }

    /** A certificate for a broker or a client, with a subject such as {@code CN=alice}. */
    public Certified issue(String subject, String... hosts) {
        return issue(validUntil(inDays(30)), subject, hosts);
    }

    public Certified issueExpired(String subject, String... hosts) {
        return issue(validUntil(inDays(-1)), subject, hosts);
    }

    private Certified issue(CertificateBuilder builder, String subject, String[] hosts) {
        builder.subject(subject).addExtendedKeyUsageServerAuth().addExtendedKeyUsageClientAuth();
        for (String host : hosts) {
            if (NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host)) {
                builder.addSanIpAddress(host);
            } else {
                builder.addSanDnsName(host);
            }
        }
        return new Certified(stores, Stores.unchecked(() -> builder.buildIssuedBy(root)));
    }

    /** The {@code ssl.truststore.*} settings that trust this authority. Each call writes a new file. */
    public Map<String, String> trustSettings(StoreFormat format) {
        return switch (format) {
            case INLINE ->
                Map.of(
                        "ssl.truststore.type",
                        "PEM",
                        "ssl.truststore.certificates",
                        Stores.oneLine(root.getCertificatePEM()));
            case PEM ->
                Map.of(
                        "ssl.truststore.type",
                        "PEM",
                        "ssl.truststore.location",
                        certificateFile().toString());
            case JKS, PKCS12 ->
                Map.of(
                        "ssl.truststore.type", format.name(),
                        "ssl.truststore.password", Certified.PASSWORD,
                        "ssl.truststore.location",
                                stores.write(
                                                format,
                                                store -> store.setCertificateEntry("authority", root.getCertificate()))
                                        .toString());
        };
    }

    /** In PEM. */
    public Path certificateFile() {
        return stores.write(root.getCertificatePEM());
    }

    private static CertificateBuilder validUntil(Instant end) {
        return new CertificateBuilder().notBefore(inDays(-2)).notAfter(end);
    }

    private static Instant inDays(int days) {
        return Instant.now().plus(Duration.ofDays(days));
    }
}
