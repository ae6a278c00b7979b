package dev.odradek.security.tls;

import static dev.odradek.certificates.StoreFormat.INLINE;
import static dev.odradek.certificates.StoreFormat.JKS;
import static dev.odradek.certificates.StoreFormat.PEM;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.certificates.Authority;
import dev.odradek.certificates.Certified;
import dev.odradek.certificates.StoreFormat;
import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import io.netty.handler.ssl.OpenSsl;
import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TlsContextTest {
    private static final String LOCATION = "ssl.keystore.location";

    private Authority authority;
    private Certified alice;

    @BeforeEach
    void issue(@TempDir Path folder) {
        authority = new Authority(folder, "authority");
        alice = authority.issue("CN=alice");
    }

    private static Settings settings(Map<String, String> base, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(base);
        all.putAll(more);
        return TlsKeys.TABLE.parse(all);
    }

    private static TlsContext context(Map<String, String> base, Map<String, String> more) {
        return TlsContext.forClient(settings(base, more));
    }

    @ParameterizedTest
    @EnumSource(StoreFormat.class)
    void readsEveryFormat(StoreFormat format) {
        assertThat(context(alice.keySettings(format), authority.trustSettings(format))
                        .certificates())
                .containsExactly(alice.certificate());
    }

    @Test
    void aKeyStoreNeedsItsPasswordWhichMayBeEmpty() throws Exception {
        Map<String, String> keys = new HashMap<>(alice.keySettings(StoreFormat.PKCS12));
        File file = new File(keys.get(LOCATION));
        char[] old = Certified.PASSWORD.toCharArray();
        KeyStore store = KeyStore.getInstance(file, old);
        store.setKeyEntry("key", store.getKey("key", old), new char[0], store.getCertificateChain("key"));
        try (OutputStream out = Files.newOutputStream(file.toPath())) {
            store.store(out, new char[0]);
        }
        keys.remove("ssl.keystore.password");

        assertThatThrownBy(() -> context(keys, Map.of())).hasMessageContaining("Set ssl.keystore.password");
        assertThat(context(keys, Map.of("ssl.keystore.password", "")).certificates())
                .containsExactly(alice.certificate());
    }

    @Test
    void opensAKeyThatIsEncryptedAsOpenSslDoesIt() throws Exception {
        var encryptor = new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                .setPRF(PKCS8Generator.PRF_HMACSHA256)
                .setProvider(new BouncyCastleProvider())
                .setPassword("hunter2".toCharArray())
                .build();
        var key = Pem.privateKey(
                Files.readString(alice.keyFile()), null, alice.certificate().getPublicKey());
        byte[] encrypted = new JcaPKCS8Generator(key, encryptor).generate().getContent();
        Map<String, String> keys = new HashMap<>(alice.keySettings(INLINE));
        keys.put(
                "ssl.keystore.key",
                "-----BEGIN ENCRYPTED PRIVATE KEY-----\r\n"
                        + Base64.getMimeEncoder().encodeToString(encrypted)
                        + "\r\n-----END ENCRYPTED PRIVATE KEY-----");

        assertThat(context(keys, Map.of("ssl.key.password", "hunter2")).certificates())
                .containsExactly(alice.certificate());
        assertThatThrownBy(() -> context(keys, Map.of("ssl.key.password", "hunter3")))
                .hasMessageContaining("ssl.key.password does not open");
        assertThatThrownBy(() -> context(keys, Map.of())).hasMessageContaining("Set ssl.key.password");
    }

    @ParameterizedTest
    @CsvSource({
        "JKS, ssl.keystore.password, hunter2, Correct the password",
        "PKCS12, ssl.keystore.password, hunter2, Correct the password",
        "JKS, ssl.keystore.password, '', Correct the password",
        "JKS, ssl.key.password, hunter2, Correct ssl.key.password",
        "JKS, ssl.keystore.location, /no/such.jks, does not exist",
        "JKS, ssl.keystore.type, P12, 'expected JKS, PKCS12 or PEM'",
        "PEM, ssl.keystore.type, JKS, Set ssl.keystore.type=PEM",
        "PEM, ssl.keystore.password, hunter2, Remove ssl.keystore.password",
        "INLINE, ssl.keystore.key, hunter2, must have one private key",
        "INLINE, ssl.keystore.certificate.chain, '', go together",
        "PEM, ssl.cipher.suites, AES, a suite that this JVM has",
        "PEM, ssl.enabled.protocols, TLSv1.1, neither TLSv1.2 nor TLSv1.3",
        "PEM, ssl.provider, Nobody, a provider of this JVM"
    })
    void saysWhatIsWrongWithoutTheSecret(StoreFormat format, String key, String value, String remedy) {
        assertThatThrownBy(() -> context(alice.keySettings(format), Map.of(key, value)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(remedy)
                .hasMessageNotContainingAny("hunter2", Certified.PASSWORD);
    }

    @Test
    void refusesAnExpiredCertificateAndAnotherOnesKey() {
        assertThatThrownBy(() -> context(authority.issueExpired("CN=alice").keySettings(JKS), Map.of()))
                .hasMessageContaining("expired");
        String otherKey = authority.issue("CN=bob").keySettings(INLINE).get("ssl.keystore.key");
        assertThatThrownBy(() -> context(alice.keySettings(INLINE), Map.of("ssl.keystore.key", otherKey)))
                .hasMessageContaining("not the one of the certificate CN=alice");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, true", "TLS_AES_256_GCM_SHA384, false"})
    void usesTheNativeEngineOnlyWhereItKeepsToTheSuites(String suites, boolean keepsToThem) {
        assertThat(context(authority.trustSettings(PEM), Map.of("ssl.cipher.suites", suites))
                        .isNative())
                .isEqualTo(keepsToThem && OpenSsl.isAvailable());
    }

    @Test
    void aChangedFileReplacesTheKeysUnlessItIsBad() throws Exception {
        Map<String, String> keys = new HashMap<>(alice.keySettings(PEM));
        Path file = Path.of(keys.get(LOCATION));
        var renewable = new Renewable<TlsContext>(
                "test",
                () -> settings(keys, authority.trustSettings(INLINE)),
                (now, inUse) -> TlsContext.forClient(now));
        TlsContext first = renewable.current();
        assertThat(renewable.renewed()).isSameAs(first);

        Files.writeString(file, "half written");
        assertThat(renewable.renewed()).isSameAs(first);
        Files.delete(file);
        assertThat(renewable.renewed()).isSameAs(first);

        Certified next = authority.issue("CN=alice");
        Files.copy(next.pemFile(), file, REPLACE_EXISTING);
        assertThat(renewable.renewed().certificates()).containsExactly(next.certificate());
    }

    @Test
    void aRefusedReplacementIsTriedAgainWithoutAnotherChange() throws Exception {
        Map<String, String> keys = alice.keySettings(PEM);
        AtomicBoolean validYet = new AtomicBoolean();
        var renewable = new Renewable<String>("test", () -> settings(keys, Map.of()), (now, inUse) -> {
            if (inUse != null && !validYet.get()) {
                throw new ConfigException("not yet valid");
            }
            return inUse == null ? "old" : "new";
        });
        Files.writeString(Path.of(keys.get(LOCATION)), "issued by a clock that is ahead");
        assertThat(renewable.renewed()).isEqualTo("old");

        validYet.set(true);
        assertThat(renewable.renewed()).isEqualTo("new");
    }
}
