package dev.odradek.server.zk;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.config.ValueType;
import dev.odradek.server.config.ZooKeeperKeys;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.X509Util;
import org.jspecify.annotations.Nullable;

/**
 * TLS to ZooKeeper. Kafka's keys win over ZooKeeper's system properties, and the stores are read anew for each
 * connection.
 *
 * <p>ZooKeeper's client is handed a finished SSLContext, because with the one that it builds itself Netty 4.2 checks
 * host names even when asked not to.
 */
final class ZkTls {
    private static final String SUPPLIER = "zookeeper.ssl.context.supplier.class";
    private static final String HOST_CHECK = "zookeeper.ssl.hostnameVerification";
    private static final String KEY_STORE = "zookeeper.ssl.keyStore.location";
    private static final String PROTOCOLS = "zookeeper.ssl.enabledProtocols";
    private static final String CIPHER_SUITES = "zookeeper.ssl.ciphersuites";
    private static final int PROBE_TIMEOUT_MS = 1000;

    private static final Map<Setting<?>, String> ZOOKEEPER_NAMES = Map.of(
            ZooKeeperKeys.KEY_STORE, KEY_STORE,
            ZooKeeperKeys.KEY_STORE_PASSWORD, "zookeeper.ssl.keyStore.password",
            ZooKeeperKeys.KEY_STORE_TYPE, "zookeeper.ssl.keyStore.type",
            ZooKeeperKeys.TRUST_STORE, "zookeeper.ssl.trustStore.location",
            ZooKeeperKeys.TRUST_STORE_PASSWORD, "zookeeper.ssl.trustStore.password",
            ZooKeeperKeys.TRUST_STORE_TYPE, "zookeeper.ssl.trustStore.type",
            ZooKeeperKeys.ENABLED_PROTOCOLS, PROTOCOLS,
            ZooKeeperKeys.CIPHER_SUITES, CIPHER_SUITES,
            ZooKeeperKeys.CRL, "zookeeper.ssl.crl",
            ZooKeeperKeys.OCSP, "zookeeper.ssl.ocsp");

    /** ZooKeeper reads the supplier's name and then, on the same thread, makes one without arguments. */
    private static final ThreadLocal<@Nullable ZkTls> CONNECTING = new ThreadLocal<>();

    private final ZKClientConfig options = new ZKClientConfig();

    /** Throws a ConfigException if a store cannot be used. */
    ZkTls(Settings settings) {
        if (!settings.find(ZooKeeperKeys.SOCKET)
                .map(ZooKeeperKeys.NETTY_SOCKET::equals)
                .orElse(true)) {
            throw new ConfigException("TLS to ZooKeeper needs Netty. Remove " + ZooKeeperKeys.SOCKET + ".");
        }
        settings.find(ZooKeeperKeys.PROTOCOL).ifPresent(version -> options.setProperty(PROTOCOLS, version));
        ZOOKEEPER_NAMES.forEach((key, name) -> {
            String value = settings.isSet(key) ? ValueType.format(settings.get(key)) : "";
            if (!value.isEmpty()) {
                options.setProperty(name, value);
            }
        });
        if (settings.isSet(ZooKeeperKeys.HOST_CHECK)) {
            options.setProperty(
                    HOST_CHECK,
                    String.valueOf(!settings.get(ZooKeeperKeys.HOST_CHECK).isEmpty()));
        }
        // This mode picks the JDK's trust manager over ZooKeeper's, which has a host check of its own.
        options.setProperty(X509Util.FIPS_MODE_PROPERTY, "true");
        try {
            newContext().createSSLEngine().setSSLParameters(parameters());
        } catch (IllegalArgumentException e) {
            throw new ConfigException("Cannot use the zookeeper.ssl settings: " + e.getMessage());
        }
    }

    boolean hasCertificate() {
        return !options.getProperty(KEY_STORE, "").isEmpty();
    }

    ZKClientConfig clientOptions() {
        ZKClientConfig client = new ZKClientConfig() {
            @Override
            public String getProperty(String key) {
                if (key.equals(SUPPLIER)) {
                    CONNECTING.set(ZkTls.this);
                }
                return super.getProperty(key);
            }
        };
        client.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        client.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ZooKeeperKeys.NETTY_SOCKET);
        client.setProperty(SUPPLIER, ContextSupplier.class.getName());
        List.of(HOST_CHECK, PROTOCOLS, CIPHER_SUITES)
                .forEach(name -> client.setProperty(name, options.getProperty(name)));
        return client;
    }

    /** Why a handshake with this server fails, which ZooKeeper's client keeps to itself. */
    Optional<String> handshakeProblem(InetSocketAddress server) {
        try (SSLSocket socket = (SSLSocket) newContext().getSocketFactory().createSocket()) {
            socket.setSSLParameters(parameters());
            socket.setSoTimeout(PROBE_TIMEOUT_MS);
            socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), PROBE_TIMEOUT_MS);
            // With TLS 1.3, a refusal of our certificate arrives only after the handshake.
            socket.getInputStream().read();
            return Optional.empty();
        } catch (SSLException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters(list(CIPHER_SUITES), list(PROTOCOLS));
        parameters.setEndpointIdentificationAlgorithm(options.getBoolean(HOST_CHECK, true) ? "HTTPS" : null);
        return parameters;
    }

    private String @Nullable [] list(String name) {
        String text = options.getProperty(name);
        return text == null ? null : ValueType.readList(text).toArray(String[]::new);
    }

    private SSLContext newContext() {
        try (X509Util stores = new ClientX509Util()) {
            return stores.createSSLContext(options);
        } catch (X509Exception e) {
            Throwable cause = e;
            while (cause instanceof X509Exception && cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new ConfigException("Cannot load the stores for TLS to ZooKeeper: " + cause.getMessage()
                    + ". Check the location, type and password in zookeeper.ssl.keystore.* and .truststore.*");
        }
    }

    /** Public for ZooKeeper's client alone. */
    public static final class ContextSupplier implements Supplier<SSLContext> {
        @Override
        public SSLContext get() {
            ZkTls tls = requireNonNull(CONNECTING.get());
            CONNECTING.remove();
            return tls.newContext();
        }
    }
}
