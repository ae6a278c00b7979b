package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;

/** Picks versions and cipher suites, and the native engine wherever it can do exactly what the settings ask. */
final class EngineChoice {
    private static final String TLS_1_2 = "TLSv1.2";
    private static final String TLS_1_3 = "TLSv1.3";

    /** BoringSSL has either all of these or no TLS 1.3. */
    private static final Set<String> SUITES_OF_1_3 =
            Set.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    private static final Set<String> NATIVE_KEY_TYPES = Set.of("RSA", "EC");

    private final Settings settings;
    private final List<String> suites;
    private final List<String> versions;

    EngineChoice(Settings settings, boolean client) {
        this.settings = settings;
        suites = settings.get(TlsKeys.CIPHER_SUITES);
        suites.forEach(EngineChoice::requireKnown);
        versions = new ArrayList<>(List.of(TLS_1_3, TLS_1_2));
        if (!settings.get(TlsKeys.ENABLED_PROTOCOLS).isEmpty()) {
            versions.retainAll(settings.get(TlsKeys.ENABLED_PROTOCOLS));
        }
        if (client && settings.get(TlsKeys.PROTOCOL).equals(TLS_1_2)) {
            versions.remove(TLS_1_3);
        }
        if (!suites.isEmpty()) {
            versions.retainAll(suites.stream()
                    .map(suite -> SUITES_OF_1_3.contains(suite) ? TLS_1_3 : TLS_1_2)
                    .toList());
        }
        if (versions.isEmpty()) {
            throw new ConfigException(TlsKeys.ENABLED_PROTOCOLS + ", " + TlsKeys.PROTOCOL + " and "
                    + TlsKeys.CIPHER_SUITES + " leave neither TLSv1.2 nor TLSv1.3. Allow one in all three");
        }
    }

    private static void requireKnown(String suite) {
        try {
            if (!List.of(SSLContext.getDefault().getSupportedSSLParameters().getCipherSuites())
                    .contains(suite)) {
                throw new ConfigException(
                        TlsKeys.CIPHER_SUITES.name(),
                        suite,
                        "expected a suite that this JVM has, such as TLS_AES_256_GCM_SHA384");
            }
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has TLS", e);
        }
    }

    SslContextBuilder applyTo(SslContextBuilder builder, List<X509Certificate> own) {
        Store.given(settings, TlsKeys.PROVIDER).ifPresent(name -> builder.sslContextProvider(provider(name)));
        Store.given(settings, TlsKeys.SECURE_RANDOM_IMPLEMENTATION)
                .ifPresent(name -> builder.secureRandom(random(name)));
        return builder.protocols(versions)
                .ciphers(suites.isEmpty() ? null : suites)
                .sslProvider(allowsNative(own) ? SslProvider.OPENSSL : SslProvider.JDK);
    }

    private boolean allowsNative(List<X509Certificate> own) {
        return Store.given(settings, TlsKeys.PROVIDER).isEmpty()
                && Store.given(settings, TlsKeys.SECURE_RANDOM_IMPLEMENTATION).isEmpty()
                && own.stream()
                        .allMatch(it ->
                                NATIVE_KEY_TYPES.contains(it.getPublicKey().getAlgorithm()))
                && (suites.isEmpty() || !versions.contains(TLS_1_3) || suites.containsAll(SUITES_OF_1_3))
                && OpenSsl.isAvailable()
                && suites.stream().allMatch(OpenSsl::isCipherSuiteAvailable);
    }

    private static Provider provider(String name) {
        Provider provider = Security.getProvider(name);
        if (provider == null) {
            throw new ConfigException(
                    TlsKeys.PROVIDER.name(), name, "expected a provider of this JVM, such as SunJSSE");
        }
        return provider;
    }

    private static SecureRandom random(String name) {
        try {
            return SecureRandom.getInstance(name);
        } catch (NoSuchAlgorithmException e) {
            throw new ConfigException(
                    TlsKeys.SECURE_RANDOM_IMPLEMENTATION.name(),
                    name,
                    "expected an algorithm of this JVM, such as SHA1PRNG");
        }
    }
}
