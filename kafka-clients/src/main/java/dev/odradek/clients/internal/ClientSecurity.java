package dev.odradek.clients.internal;

import dev.odradek.common.security.auth.SecurityProtocol;
import dev.odradek.config.Settings;
import dev.odradek.config.TlsKeys;
import dev.odradek.config.ValueType;
import dev.odradek.network.Security;
import dev.odradek.security.ClientLogin;
import dev.odradek.security.tls.Renewable;
import dev.odradek.security.tls.TlsContext;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Makes a client's {@link Security} from its settings. */
public final class ClientSecurity {
    private ClientSecurity() {}

    /** Throws a ConfigException if a key store or the like cannot be used. */
    public static Security of(ClientSettings settings) {
        SecurityProtocol protocol = settings.securityProtocol();
        return new Security(
                protocol, protocol.usesTls() ? tls(settings) : null, protocol.usesSasl() ? sasl(settings) : null);
    }

    private static ClientLogin sasl(ClientSettings settings) {
        Map<String, String> texts = new HashMap<>();
        settings.given().forEach((key, value) -> {
            if (value != null) {
                texts.put(key, ValueType.format(value));
            }
        });
        return ClientLogin.ofClient(texts);
    }

    private static Supplier<TlsContext> tls(ClientSettings settings) {
        Settings tls = TlsKeys.TABLE.parse(settings.given());
        return new Renewable<TlsContext>(settings.clientId(), () -> tls, (now, inUse) -> TlsContext.forClient(now))
                ::renewed;
    }
}
