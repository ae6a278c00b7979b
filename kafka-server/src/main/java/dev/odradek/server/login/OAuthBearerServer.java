package dev.odradek.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.config.Settings;
import dev.odradek.security.oauth.BearerMessage;
import dev.odradek.security.oauth.Endpoint;
import dev.odradek.security.oauth.OAuthBearerClient;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.config.SignOnKeys;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** OAUTHBEARER (RFC 7628), for tokens that an identity provider has signed. */
final class OAuthBearerServer implements ServerMechanism {
    private static final String INVALID_TOKEN = "{\"status\":\"invalid_token\"}";

    private final TokenCheck tokens;

    OAuthBearerServer(Setup setup) {
        Settings settings = SignOnKeys.TABLE.parse(setup.settings());
        OAuthBearerClient.refuseUnsecured("sasl.server.callback.handler.class", setup.settings());
        if (!settings.isSet(SignOnKeys.JWKS_URL)) {
            throw new ConfigException("OAUTHBEARER on the listener " + setup.listener() + " needs "
                    + SignOnKeys.JWKS_URL + ", because Odradek takes no unsigned tokens. Set it to the URL of the"
                    + " identity provider's keys");
        }
        Endpoint jwks = new Endpoint(
                SignOnKeys.JWKS_URL,
                settings,
                setup.jaas().map(JaasEntry::options).orElse(Map.of()));
        tokens = new TokenCheck(new SigningKeys(jwks, settings, System::currentTimeMillis), settings);
    }

    @Override
    public Attempt begin() {
        return new Presentation();
    }

    /** A bad token takes two steps: the client is told in a challenge, and whatever it answers ends the login. */
    private final class Presentation implements Attempt {
        private @Nullable LoginRefusedException refusal;

        @Override
        public Step evaluate(byte[] bytes) {
            if (refusal != null) {
                throw refusal;
            }
            BearerMessage message = BearerMessage.parse(bytes)
                    .orElseThrow(() -> new LoginRefusedException(
                            "Authentication failed: the first message of OAUTHBEARER is malformed"));
            try {
                return admit(message.user(), tokens.check(message.token()));
            } catch (TokenCheck.Rejected e) {
                refusal = new LoginRefusedException(INVALID_TOKEN, String.valueOf(e.getMessage()));
                return Step.challenge(INVALID_TOKEN.getBytes(UTF_8));
            }
        }
    }

    private static Step admit(String actingAs, TokenCheck.Bearer bearer) {
        if (!actingAs.isEmpty() && !actingAs.equals(bearer.name())) {
            throw new LoginRefusedException("Authentication failed: a user cannot log in to act as another");
        }
        return new Step(
                new byte[0],
                new Identity(KafkaPrincipal.user(bearer.name()), Identity.Proof.SASL),
                bearer.expiresAtMs());
    }
}
