package dev.odradek.security.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.Settings;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.Mechanism;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import javax.security.sasl.SaslException;

/** OAUTHBEARER (RFC 7628), with a token from an identity provider or from a file. */
public final class OAuthBearerClient implements ClientMechanism {
    private static final String EXTENSION_PREFIX = "extension_";
    private static final String HANDLER_KEY = "sasl.login.callback.handler.class";

    private final Endpoint endpoint;
    private final Endpoint.Call<String> tokens;
    private final Map<String, String> extensions;

    public OAuthBearerClient(Setup setup) {
        Settings settings = OAuthKeys.TABLE.parse(setup.settings());
        refuseUnsecured(HANDLER_KEY, setup.settings());
        if (!settings.isSet(OAuthKeys.TOKEN_ENDPOINT_URL)) {
            throw new ConfigException("OAUTHBEARER needs " + OAuthKeys.TOKEN_ENDPOINT_URL
                    + ", because Odradek makes no unsigned tokens. Set it to the identity provider's URL, or to"
                    + " file:/PATH for a file with a token");
        }
        endpoint = new Endpoint(
                OAuthKeys.TOKEN_ENDPOINT_URL, settings, setup.jaas().options());
        tokens = endpoint.isFile() ? this::readFile : clientCredentials(endpoint, setup.jaas(), settings);
        extensions = extensionsIn(setup.jaas());
    }

    /** Throws a ConfigException if {@code handlerKey} names one of Kafka's handlers for unsigned tokens. */
    public static void refuseUnsecured(String handlerKey, Map<String, String> settings) {
        String handler = settings.getOrDefault(handlerKey, "").strip();
        if (Mechanism.builtInName(handler).contains("Unsecured")) {
            throw new ConfigException(
                    handlerKey, handler, "anybody can forge its unsigned tokens. Remove the key to use signed ones");
        }
    }

    private static Endpoint.Call<String> clientCredentials(Endpoint endpoint, JaasEntry jaas, Settings settings) {
        try {
            return new ClientCredentials(endpoint, jaas, settings, System::currentTimeMillis);
        } catch (NoClassDefFoundError e) {
            throw new ConfigException(
                    OAuthKeys.TOKEN_ENDPOINT_URL + " needs jackson-databind. Add it to the application's class path");
        }
    }

    private static Map<String, String> extensionsIn(JaasEntry jaas) {
        Map<String, String> extensions = new TreeMap<>();
        jaas.options().forEach((option, value) -> {
            if (option.startsWith(EXTENSION_PREFIX)) {
                String name = option.substring(EXTENSION_PREFIX.length());
                if (!BearerMessage.isExtension(name, value)) {
                    throw new ConfigException(option + " in " + jaas.origin() + " cannot be sent. An extension's name"
                            + " is letters other than 'auth', and its value is ASCII text");
                }
                extensions.put(name, value);
            }
        });
        return extensions;
    }

    /** For each login, so that whoever writes the file can replace the token. */
    private String readFile() throws IOException {
        String token = endpoint.get().strip();
        if (!BearerMessage.isToken(token)) {
            throw new IOException("it must hold one token and nothing else");
        }
        return token;
    }

    @Override
    public Attempt begin(String brokerHost) throws IOException {
        Queue<byte[]> unsent = new ArrayDeque<>(List.of(BearerMessage.encode(token(), extensions)));
        // A challenge is a refusal. The broker repeats it as an error once the client has acknowledged it.
        return challenge -> challenge.length == 0 ? unsent.poll() : BearerMessage.ACKNOWLEDGEMENT.getBytes(UTF_8);
    }

    private String token() throws IOException {
        try {
            return tokens.get();
        } catch (IOException e) {
            String message = "Cannot get a token from " + endpoint + ": " + e.getMessage();
            throw endpoint.mayPass(e) ? new IOException(message) : new SaslException(message);
        }
    }
}
