package dev.odradek.server.login;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.security.oauth.Endpoint;
import dev.odradek.server.config.SignOnKeys;
import java.io.IOException;
import java.text.ParseException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The identity provider's public keys. A login reads them anew when they are old or lack its token's key. Thread-safe;
 * blocks. While the provider is away, the last keys stay in force.
 */
final class SigningKeys implements JWKSource<SecurityContext> {
    /** Anybody can present a token with an unknown key, and must not be able to flood the provider by that. */
    static final long UNKNOWN_KEY_PAUSE_MS = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(SigningKeys.class);

    private final Endpoint endpoint;
    private final long refreshMs;
    private final LongSupplier clockMs;
    private final ReentrantLock reading = new ReentrantLock();
    private volatile JWKSet keys;
    private volatile long staleAtMs;
    private long nextSearchAtMs = Long.MIN_VALUE;
    private volatile boolean providerAway;

    /** Throws ConfigException if there are no keys to start with. */
    SigningKeys(Endpoint endpoint, Settings settings, LongSupplier clockMs) {
        this.endpoint = endpoint;
        this.refreshMs = Math.min(settings.get(SignOnKeys.JWKS_REFRESH_MS), Long.MAX_VALUE / 2);
        this.clockMs = clockMs;
        try {
            keys = parse(endpoint.patiently(
                    settings.get(SignOnKeys.JWKS_RETRY_BACKOFF_MS),
                    settings.get(SignOnKeys.JWKS_RETRY_BACKOFF_MAX_MS),
                    endpoint::get));
        } catch (IOException e) {
            throw new ConfigException("Cannot get the keys that sign tokens from " + endpoint + ": " + e.getMessage()
                    + ". Check " + SignOnKeys.JWKS_URL);
        }
        if (keys.isEmpty()) {
            throw new ConfigException(endpoint + " has no public key. Check " + SignOnKeys.JWKS_URL);
        }
        staleAtMs = clockMs.getAsLong() + refreshMs;
    }

    @Override
    public List<JWK> get(JWKSelector wanted, SecurityContext unused) {
        if (clockMs.getAsLong() < staleAtMs) {
            List<JWK> known = wanted.select(keys);
            if (!known.isEmpty()) {
                return known;
            }
        }
        // Logins wait for a provider that answers, and only one at a time for one that does not.
        if (!providerAway) {
            reading.lock();
        } else if (!reading.tryLock()) {
            return wanted.select(keys);
        }
        try {
            readIfDue(wanted);
        } finally {
            reading.unlock();
        }
        return wanted.select(keys);
    }

    private void readIfDue(JWKSelector wanted) {
        long nowMs = clockMs.getAsLong();
        if (nowMs < staleAtMs && (nowMs < nextSearchAtMs || !wanted.select(keys).isEmpty())) {
            return;
        }
        try {
            keys = parse(endpoint.get());
            staleAtMs = nowMs + refreshMs;
            providerAway = false;
        } catch (IOException e) {
            LOG.warn("Keeping the keys that sign tokens, as {} cannot be read: {}", endpoint, e.getMessage());
            staleAtMs = Math.max(staleAtMs, clockMs.getAsLong() + UNKNOWN_KEY_PAUSE_MS);
            providerAway = true;
        }
        nextSearchAtMs = clockMs.getAsLong() + UNKNOWN_KEY_PAUSE_MS;
    }

    private static JWKSet parse(String text) throws IOException {
        try {
            return JWKSet.parse(text).toPublicJWKSet();
        } catch (ParseException e) {
            throw new IOException("it is not a JSON Web Key Set", e);
        }
    }
}
