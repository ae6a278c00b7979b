package dev.odradek.server.login;

import static dev.odradek.providers.IdentityProvider.claims;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.odradek.common.config.ConfigException;
import dev.odradek.providers.IdentityProvider;
import dev.odradek.security.oauth.OAuthBearerClient;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.Jaas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OAuthBearerTest {
    private static final String JWKS_URL = "sasl.oauthbearer.jwks.endpoint.url";

    @AutoClose
    private final IdentityProvider provider = new IdentityProvider();

    private final Map<String, String> settings = new HashMap<>(Map.of(
            JWKS_URL,
            provider.url("/keys"),
            "sasl.oauthbearer.expected.audience",
            "other, " + IdentityProvider.AUDIENCE,
            "sasl.oauthbearer.expected.issuer",
            IdentityProvider.ISSUER));

    @TempDir
    Path folder;

    private OAuthBearerServer server() {
        return new OAuthBearerServer(new ServerMechanism.Setup("A", Optional.empty(), settings));
    }

    private ServerMechanism.Step logIn(String token) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), token + "\r\n");
        var setup = new ClientMechanism.Setup(
                Jaas.parse("jaas", IdentityProvider.jaasEntry("extension_trace=\"7\"")),
                Map.of("sasl.oauthbearer.token.endpoint.url", file.toUri().toString()));
        return Dialogue.between(new OAuthBearerClient(setup), server());
    }

    private String userOf(String token) throws IOException {
        return logIn(token).identity().principal().getName();
    }

    private void assertRefused(String token, String reason) {
        assertThatThrownBy(() -> logIn(token)).isInstanceOfSatisfying(LoginRefusedException.class, refusal -> {
            assertThat(refusal).hasMessage("{\"status\":\"invalid_token\"}");
            assertThat(refusal.detail()).containsIgnoringCase(reason).doesNotContain(token);
        });
    }

    @Test
    void aGoodTokenGivesTheUserAndTheEndOfTheSession() throws IOException {
        JWTClaimsSet.Builder claims = claims("alice", 600).claim("scope", List.of("a", "b"));
        ServerMechanism.Step step = logIn(provider.sign(claims));
        assertThat(step.identity().principal()).hasToString("User:alice");
        assertThat(step.expiresAtMs() / 1000)
                .isEqualTo(claims.build().getExpirationTime().toInstant().getEpochSecond());
    }

    @Test
    void anRsaKeyFromAFileWillDo() throws IOException, JOSEException {
        RSAKey key = new RSAKeyGenerator(2048).generate();
        Path keys = Files.writeString(folder.resolve("keys"), new JWKSet(key).toString());
        settings.put(JWKS_URL, keys.toUri().toString());
        var token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.RS256), claims("alice", 600).build());
        token.sign(new RSASSASigner(key));
        assertThat(userOf(token.serialize())).isEqualTo("alice");
    }

    @Test
    void onlyTheProvidersSignatureCounts() throws JOSEException {
        JWTClaimsSet.Builder claims = claims("alice", 600);
        var hmac = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims.build());
        hmac.sign(new MACSigner(provider.keySet()));
        assertRefused(hmac.serialize(), "neither RSA nor ECDSA");
        assertRefused(new PlainJWT(claims.build()).serialize(), "not a signed JWT");
        assertRefused("opaque", "not a signed JWT");
        assertRefused(provider.signWrongly(claims), "invalid signature");
    }

    @Test
    void everyClaimIsChecked() {
        assertRefused(provider.sign(claims("alice", -600)), "expired");
        assertRefused(provider.sign(claims("alice", 600).expirationTime(null)), "no exp claim");
        assertRefused(provider.sign(claims("alice", 600).claim("nbf", Integer.MAX_VALUE * 2L)), "before use");
        assertRefused(provider.sign(claims("alice", 600).audience("mail")), "aud");
        assertRefused(provider.sign(claims("alice", 600).claim("aud", null)), "aud");
        assertRefused(provider.sign(claims("alice", 600).issuer("somebody")), "iss");
        assertRefused(provider.sign(claims(" ", 600)), "no name");
        assertRefused(provider.sign(claims("alice", 600).claim("scope", 5)), "scope");
    }

    @Test
    void withoutAnExpectedAudienceATokenMayNameNone() throws IOException {
        settings.remove("sasl.oauthbearer.expected.audience");
        assertRefused(provider.sign(claims("alice", 600)), "aud");
        assertThat(userOf(provider.sign(claims("alice", 600).claim("aud", null))))
                .isEqualTo("alice");
    }

    @Test
    void theClaimNamesAndTheSkewAreSettings() throws IOException {
        settings.put("sasl.oauthbearer.sub.claim.name", "email");
        settings.put("sasl.oauthbearer.scope.claim.name", "scp");
        settings.put("sasl.oauthbearer.clock.skew.seconds", "3600");
        JWTClaimsSet.Builder late = claims("17", -600).claim("email", "a@b").claim("scope", 5);
        assertThat(userOf(provider.sign(late))).isEqualTo("a@b");
        assertRefused(provider.sign(late.claim("scp", 5)), "scp");
    }

    @Test
    void aClientCannotActAsAnother() {
        String message = "n,a=%s,\1auth=Bearer " + provider.sign(claims("alice", 600)) + "\1\1";
        assertThat(server().begin()
                        .evaluate(message.formatted("alice").getBytes(UTF_8))
                        .identity())
                .isNotNull();
        assertThatThrownBy(() ->
                        server().begin().evaluate(message.formatted("admin").getBytes(UTF_8)))
                .hasMessageContaining("act as another");
    }

    @Test
    void aMalformedMessageIsRefused() {
        OAuthBearerServer server = server();
        for (String message : List.of("", "\1", "n,,\1\1", "n,,\1auth=Basic x\1\1", "n,,\1auth=Bearer x\1k\1\1")) {
            assertThatThrownBy(() -> server.begin().evaluate(message.getBytes(UTF_8)))
                    .hasMessageContaining("malformed");
        }
    }

    @Test
    void theBrokerDoesNotStartWithoutKeysToCheckAgainst() throws IOException {
        Path secretOnly =
                Files.writeString(folder.resolve("keys"), "{\"keys\":[{\"kty\":\"oct\",\"k\":\"c2VjcmV0\"}]}");
        Map.of(
                        provider.url("/nothing"),
                        "HTTP status 404",
                        secretOnly.toUri().toString(),
                        "no public key",
                        folder.toUri().toString(),
                        "not a JSON Web Key Set",
                        "keys.json",
                        "must be https://")
                .forEach((url, problem) -> {
                    settings.put(JWKS_URL, url);
                    assertThatThrownBy(this::server)
                            .isInstanceOf(ConfigException.class)
                            .hasMessageContainingAll(problem, JWKS_URL);
                });
        settings.remove(JWKS_URL);
        assertThatThrownBy(this::server).hasMessageContaining("takes no unsigned tokens");
    }

    @Test
    void theUnsecuredHandlerIsRefused() {
        settings.put(
                "sasl.server.callback.handler.class",
                "org.apache.kafka.common.security.oauthbearer.internals.unsecured"
                        + ".OAuthBearerUnsecuredValidatorCallbackHandler");
        assertThatThrownBy(this::server).hasMessageContaining("forge");
    }
}
