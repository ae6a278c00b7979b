package dev.odradek.security.tls;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/** TLS to an identity provider, whose stores are given as {@code ssl.*} options of a JAAS entry. */
public final class HttpsSockets {
    private HttpsSockets() {}

    /** Empty without such options. Throws a ConfigException for one that cannot take effect. */
    public static Optional<SSLSocketFactory> of(Map<String, String> jaasOptions) {
        Settings settings = TlsKeys.TABLE.parse(jaasOptions);
        if (TlsKeys.TABLE.all().stream().noneMatch(settings::isSet)) {
            return Optional.empty();
        }
        for (Setting<?> key : List.of(TlsKeys.ENABLED_PROTOCOLS, TlsKeys.CIPHER_SUITES, TlsKeys.PROVIDER)) {
            if (settings.isSet(key)) {
                throw new ConfigException(
                        key + " cannot be set in a JAAS entry: the identity provider gets the JVM's. Remove it");
            }
        }
        try {
            SSLContext context = SSLContext.getInstance(settings.get(TlsKeys.PROTOCOL));
            context.init(
                    Store.ofKeys(settings).isGiven()
                            ? OwnKeys.load(settings).managers().getKeyManagers()
                            : null,
                    Trust.load(settings).getTrustManagers(),
                    null);
            return Optional.of(context.getSocketFactory());
        } catch (GeneralSecurityException e) {
            throw new ConfigException("The ssl.* options of the JAAS entry cannot be used: " + e.getMessage());
        }
    }
}
