package dev.odradek.security.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.Settings;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.RefreshWindow;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/** Gets tokens by OAuth's client credentials grant, and keeps each for most of its life. Thread-safe; blocks. */
final class ClientCredentials implements Endpoint.Call<String> {
    /** RFC 6749, 5.2. Nothing else of a refusal is shown, because a provider may repeat the secret in it. */
    private static final Set<String> STANDARD_ERRORS = Set.of(
            "invalid_request",
            "invalid_client",
            "invalid_grant",
            "unauthorized_client",
            "unsupported_grant_type",
            "invalid_scope");

    private final ObjectMapper json = new ObjectMapper();
    private final Endpoint endpoint;
    private final Settings settings;
    private final LongSupplier clockMs;
    private final RefreshWindow window;
    private final String authorization;
    private final String form;
    private String token = "";
    private long refreshAtMs = Long.MIN_VALUE;
    private long expiresAtMs = Long.MIN_VALUE;

    ClientCredentials(Endpoint endpoint, JaasEntry jaas, Settings settings, LongSupplier clockMs) {
        this.endpoint = endpoint;
        this.settings = settings;
        this.clockMs = clockMs;
        window = new RefreshWindow(
                settings.get(OAuthKeys.REFRESH_WINDOW_FACTOR),
                settings.get(OAuthKeys.REFRESH_WINDOW_JITTER),
                settings.get(OAuthKeys.REFRESH_MIN_PERIOD_SECONDS) * 1000L,
                settings.get(OAuthKeys.REFRESH_BUFFER_SECONDS) * 1000L);
        boolean urlEncoded = settings.get(OAuthKeys.HEADER_URLENCODE);
        String pair = credential(jaas, "clientId", urlEncoded) + ":" + credential(jaas, "clientSecret", urlEncoded);
        authorization = "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
        String scope = jaas.options().getOrDefault("scope", "").strip();
        form = "grant_type=client_credentials" + (scope.isEmpty() ? "" : "&scope=" + URLEncoder.encode(scope, UTF_8));
    }

    private static String credential(JaasEntry jaas, String option, boolean urlEncoded) {
        String value = jaas.require(option).strip();
        return urlEncoded ? URLEncoder.encode(value, UTF_8) : value;
    }

    /** While the provider is away, a token that is due for replacement serves until its end. */
    @Override
    public synchronized String get() throws IOException {
        if (clockMs.getAsLong() >= expiresAtMs) {
            adopt(endpoint.patiently(
                    settings.get(OAuthKeys.RETRY_BACKOFF_MS), settings.get(OAuthKeys.RETRY_BACKOFF_MAX_MS), this::ask));
        } else if (clockMs.getAsLong() >= refreshAtMs) {
            try {
                adopt(ask());
            } catch (IOException e) {
                refreshAtMs = clockMs.getAsLong() + settings.get(OAuthKeys.RETRY_BACKOFF_MAX_MS);
                LoggerFactory.getLogger(ClientCredentials.class)
                        .warn("Keeping the old token, as {} gave no new one: {}", endpoint, e.getMessage());
            }
        }
        return token;
    }

    private String ask() throws IOException {
        try {
            return endpoint.post(authorization, form);
        } catch (Endpoint.Refusal refusal) {
            String error = parse(refusal.body()).path("error").asText();
            throw STANDARD_ERRORS.contains(error)
                    ? new Endpoint.Unusable(error + ". Check clientId, clientSecret and scope in the JAAS entry")
                    : refusal;
        }
    }

    private void adopt(String body) throws IOException {
        JsonNode answer = parse(body);
        String fresh = answer.path("access_token").asText("");
        if (!BearerMessage.isToken(fresh)) {
            throw new Endpoint.Unusable("its answer has no access_token");
        }
        long nowMs = clockMs.getAsLong();
        token = fresh;
        // The broker goes by the token's own claim. A token that tells no end is used for one login.
        JsonNode end = claimsOf(fresh).path("exp");
        expiresAtMs = end.isNumber()
                ? TimeUnit.SECONDS.toMillis(end.asLong())
                : nowMs + TimeUnit.SECONDS.toMillis(answer.path("expires_in").asInt());
        refreshAtMs = window.refreshAtMs(
                nowMs, expiresAtMs, ThreadLocalRandom.current().nextDouble());
    }

    private JsonNode claimsOf(String jwt) {
        String[] parts = jwt.split("\\.", -1);
        try {
            return parse(parts.length == 3 ? new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8) : "");
        } catch (IllegalArgumentException notAJwt) {
            return MissingNode.getInstance();
        }
    }

    /** Jackson's messages quote the text, so they are dropped. */
    private JsonNode parse(String text) {
        try {
            return json.readTree(text);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }
}
