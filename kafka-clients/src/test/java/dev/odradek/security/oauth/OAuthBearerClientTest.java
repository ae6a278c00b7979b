package dev.odradek.security.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.odradek.certificates.Authority;
import dev.odradek.certificates.Certified;
import dev.odradek.certificates.StoreFormat;
import dev.odradek.common.config.ConfigException;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.Settings;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.JaasEntry;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.security.sasl.SaslException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OAuthBearerClientTest {
    private static final String URL = OAuthKeys.TOKEN_ENDPOINT_URL.name();
    private static final String SECRET = "top secret";
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private record Answer(int status, String body) {}

    /** Without a further answer the provider is away. */
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> options = new HashMap<>(Map.of("clientId", "shop", "clientSecret", SECRET));
    private final JaasEntry jaas = new JaasEntry("jaas", "module", options);
    private final Map<String, String> settings = new HashMap<>(Map.of("sasl.login.retry.backoff.max.ms", "3"));
    private HttpServer provider;
    private long nowMs;

    @BeforeEach
    void startProvider() throws IOException {
        serve(HttpServer.create(LOOPBACK, 0), "http");
    }

    private void serve(HttpServer server, String scheme) {
        provider = server;
        provider.createContext("/", this::answer);
        provider.start();
        settings.put(URL, scheme + "://127.0.0.1:" + provider.getAddress().getPort() + "/token");
    }

    @AfterEach
    void stopProvider() {
        provider.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String basic =
                    exchange.getRequestHeaders().getFirst("Authorization").replace("Basic ", "");
            requests.add(new String(Base64.getDecoder().decode(basic), UTF_8) + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            Answer answer = answers.isEmpty() ? new Answer(503, "") : answers.remove();
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
        }
    }

    private void willIssue(String token) {
        answers.add(new Answer(200, "{\"access_token\":\"" + token + "\",\"expires_in\":3600}"));
    }

    private OAuthBearerClient client() {
        return new OAuthBearerClient(new ClientMechanism.Setup(jaas, settings));
    }

    private ClientCredentials credentials() {
        Settings parsed = OAuthKeys.TABLE.parse(settings);
        return new ClientCredentials(
                new Endpoint(OAuthKeys.TOKEN_ENDPOINT_URL, parsed, options), jaas, parsed, () -> nowMs);
    }

    private static String firstMessage(OAuthBearerClient client) throws IOException {
        return new String(client.begin("broker").respond(new byte[0]), UTF_8);
    }

    @Test
    void sendsTheProvidersTokenWithTheExtensions() throws IOException {
        options.putAll(Map.of("scope", "a b", "extension_cluster", "lkc-1"));
        willIssue("one");
        assertThat(firstMessage(client())).isEqualTo("n,,\1auth=Bearer one\1cluster=lkc-1\1\1");
        assertThat(requests).containsExactly("shop:top secret grant_type=client_credentials&scope=a+b");
    }

    @Test
    void encodesTheCredentialsIfAsked() throws IOException {
        settings.put("sasl.oauthbearer.header.urlencode", "true");
        willIssue("one");
        credentials().get();
        assertThat(requests).containsExactly("shop:top+secret grant_type=client_credentials");
    }

    @Test
    void replacesATokenBeforeItsEnd() throws IOException {
        willIssue("one");
        willIssue("two");
        ClientCredentials tokens = credentials();
        assertThat(tokens.get()).isEqualTo("one");
        nowMs = 2_879_000;
        assertThat(tokens.get()).isEqualTo("one");
        nowMs = 3_060_000;
        assertThat(tokens.get()).isEqualTo("two");
    }

    @Test
    void goesByTheTokensOwnEnd() throws IOException {
        willIssue(
                "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\":10}".getBytes(UTF_8)) + ".x");
        willIssue("two");
        ClientCredentials tokens = credentials();
        String first = tokens.get();
        nowMs = 7_999;
        assertThat(tokens.get()).isEqualTo(first);
        nowMs = 8_500;
        assertThat(tokens.get()).isEqualTo("two");
    }

    @Test
    void keepsATokenUntilItsEndWhileTheProviderIsAway() throws IOException {
        answers.add(new Answer(503, ""));
        willIssue("one");
        ClientCredentials tokens = credentials();
        assertThat(tokens.get()).isEqualTo("one");
        nowMs = 3_599_000;
        assertThat(tokens.get()).isEqualTo("one");
        nowMs = 3_600_000;
        assertThatThrownBy(tokens::get).hasMessage("HTTP status 503");
    }

    @Test
    void anAbsentProviderIsAPassingFault() {
        assertThatThrownBy(() -> firstMessage(client())).isExactlyInstanceOf(IOException.class);
    }

    @Test
    void aRefusalIsFinalAndShowsNoSecret() {
        Map.of(
                        new Answer(401, "{\"error\":\"invalid_client\",\"error_description\":\"" + SECRET + "\"}"),
                        "invalid_client",
                        new Answer(400, "{\"error\":\"" + SECRET + "\"}"),
                        "HTTP status 400",
                        new Answer(307, ""),
                        "HTTP status 307",
                        new Answer(200, SECRET),
                        "no access_token")
                .forEach((answer, problem) -> {
                    answers.add(answer);
                    assertThatThrownBy(() -> firstMessage(client()))
                            .isInstanceOf(SaslException.class)
                            .hasMessageContaining(problem)
                            .hasMessageNotContaining(SECRET)
                            .hasNoCause();
                });
        assertThat(requests).hasSize(4);
    }

    @Test
    void trustsAnHttpsProviderByTheJaasEntrysStore(@TempDir Path folder) throws Exception {
        Authority authority = new Authority(folder, "provider");
        Map<String, String> keys = authority.issue("CN=provider", "127.0.0.1").keySettings(StoreFormat.PKCS12);
        char[] password = Certified.PASSWORD.toCharArray();
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(KeyStore.getInstance(new File(keys.get("ssl.keystore.location")), password), password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer https = HttpsServer.create(LOOPBACK, 0);
        https.setHttpsConfigurator(new HttpsConfigurator(context));
        stopProvider();
        serve(https, "https");
        willIssue("one");

        assertThatThrownBy(() -> firstMessage(client())).isInstanceOf(SaslException.class);
        assertThat(requests).isEmpty();
        options.putAll(authority.trustSettings(StoreFormat.PKCS12));
        assertThat(firstMessage(client())).contains("Bearer one");
    }

    @Test
    void readsAFileForEachLogin(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "one\n");
        settings.put(URL, file.toUri().toString());
        OAuthBearerClient client = client();
        assertThat(firstMessage(client)).contains("Bearer one\1");
        Files.writeString(file, "two");
        assertThat(firstMessage(client)).contains("Bearer two\1");
        Files.writeString(file, SECRET);
        assertThatThrownBy(() -> firstMessage(client))
                .hasMessageContaining("one token")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void refusesSettingsThatCannotWork() {
        options.put("extension_auth", "x");
        assertThatThrownBy(this::client).isInstanceOf(ConfigException.class).hasMessageContaining("extension_auth");
        options.remove("clientSecret");
        assertThatThrownBy(this::client).hasMessageContaining("gives no clientSecret");
        settings.put(URL, settings.get(URL).replace("//", "//shop:hunter2@"));
        assertThatThrownBy(this::client).hasMessageContaining("without a user").hasMessageNotContaining("hunter2");
        settings.remove(URL);
        assertThatThrownBy(this::client).hasMessageContaining("makes no unsigned tokens");
    }
}
