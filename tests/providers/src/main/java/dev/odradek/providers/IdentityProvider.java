package dev.odradek.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.concurrent.atomic.AtomicInteger;

/** An OAuth provider on loopback. It knows every client whose secret is its id followed by {@code -secret}. */
public final class IdentityProvider implements AutoCloseable {
    public static final String AUDIENCE = "kafka";
    public static final String ISSUER = "the-provider";

    private final HttpServer http;
    private final AtomicInteger keyRequests = new AtomicInteger();
    private volatile ECKey key = newKey("first");
    private volatile boolean away;

    public IdentityProvider() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext("/token", this::issue);
        http.createContext("/keys", exchange -> {
            keyRequests.incrementAndGet();
            answer(exchange, away ? 503 : 200, keySet());
        });
        http.start();
    }

    public String url(String path) {
        return "http://127.0.0.1:" + http.getAddress().getPort() + path;
    }

    /** A value for sasl.jaas.config. */
    public static String jaasEntry(String options) {
        return "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required " + options + ";";
    }

    public static JWTClaimsSet.Builder claims(String user, long secondsLeft) {
        Instant end = Instant.now().plusSeconds(secondsLeft);
        return new JWTClaimsSet.Builder()
                .subject(user)
                .audience(AUDIENCE)
                .issuer(ISSUER)
                .issueTime(Date.from(end.minusSeconds(3600)))
                .expirationTime(Date.from(end));
    }

    public String sign(JWTClaimsSet.Builder claims) {
        return sign(claims, key);
    }

    /** Names the provider's key, but is signed with another. */
    public String signWrongly(JWTClaimsSet.Builder claims) {
        return sign(claims, newKey(key.getKeyID()));
    }

    public String keySet() {
        return new JWKSet(key).toString();
    }

    public void replaceKey(String id) {
        key = newKey(id);
    }

    public void setAway(boolean away) {
        this.away = away;
    }

    public int keyRequests() {
        return keyRequests.get();
    }

    private static String sign(JWTClaimsSet.Builder claims, ECKey key) {
        var token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(), claims.build());
        try {
            token.sign(new ECDSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    private static ECKey newKey(String id) {
        try {
            return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    private void issue(HttpExchange exchange) throws IOException {
        String basic = exchange.getRequestHeaders().getFirst("Authorization").substring("Basic ".length());
        String[] client = new String(Base64.getDecoder().decode(basic), UTF_8).split(":", 2);
        if (client[1].equals(client[0] + "-secret")) {
            answer(exchange, 200, "{\"access_token\":\"" + sign(claims(client[0], 3600)) + "\"}");
        } else {
            answer(exchange, 400, "{\"error\":\"invalid_client\"}");
        }
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
