package dev.odradek.server.login;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import dev.odradek.config.Settings;
import dev.odradek.providers.IdentityProvider;
import dev.odradek.security.oauth.Endpoint;
import dev.odradek.server.config.SignOnKeys;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SigningKeysTest {
    private static final long HOUR_MS = 3_600_000;

    @AutoClose
    private final IdentityProvider provider = new IdentityProvider();

    private long nowMs;
    private final Settings settings = SignOnKeys.TABLE.parse(Map.of(SignOnKeys.JWKS_URL.name(), provider.url("/keys")));
    private final SigningKeys keys =
            new SigningKeys(new Endpoint(SignOnKeys.JWKS_URL, settings, Map.of()), settings, () -> nowMs);

    private boolean has(String id) {
        return !keys.get(new JWKSelector(new JWKMatcher.Builder().keyID(id).build()), null)
                .isEmpty();
    }

    @Test
    void aWithdrawnKeyLastsUntilTheRefresh() {
        provider.replaceKey("second");
        nowMs = HOUR_MS - 1;
        assertThat(has("first")).isTrue();
        nowMs = HOUR_MS;
        assertThat(has("first")).isFalse();
    }

    @Test
    void anUnknownKeyIsLookedForAtOnceButNotOverAndOver() {
        provider.replaceKey("second");
        assertThat(has("second")).isTrue();
        provider.replaceKey("third");
        assertThat(has("third")).isFalse();
        assertThat(provider.keyRequests()).isEqualTo(2);
        nowMs = SigningKeys.UNKNOWN_KEY_PAUSE_MS;
        assertThat(has("third")).isTrue();
    }

    @Test
    void theKeysOutlastAnOutageOfTheProvider() {
        provider.setAway(true);
        nowMs = HOUR_MS;
        assertThat(has("first")).isTrue();
        assertThat(has("first")).isTrue();
        assertThat(provider.keyRequests()).isEqualTo(2);
        provider.setAway(false);
        provider.replaceKey("second");
        nowMs += SigningKeys.UNKNOWN_KEY_PAUSE_MS;
        assertThat(has("first")).isFalse();
    }
}
