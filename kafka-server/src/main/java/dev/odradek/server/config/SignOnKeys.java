package dev.odradek.server.config;

import dev.odradek.config.KerberosKeys;
import dev.odradek.config.OAuthKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.List;

/** The broker's settings for OAUTHBEARER and GSSAPI, with those that it needs as the client of other brokers. */
public final class SignOnKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> JWKS_URL = TABLE.ofString("sasl.oauthbearer.jwks.endpoint.url")
            .help("The https, http or file: URL of the public keys (JWKS) that OAUTHBEARER tokens are signed with.");
    public static final Setting<Long> JWKS_REFRESH_MS = TABLE.ofLong("sasl.oauthbearer.jwks.endpoint.refresh.ms")
            .byDefault(3_600_000L)
            .atLeast(0)
            .help("The age from which a login reads those keys anew.");
    public static final Setting<Long> JWKS_RETRY_BACKOFF_MS = TABLE.ofLong(
                    "sasl.oauthbearer.jwks.endpoint.retry.backoff.ms")
            .byDefault(100L)
            .atLeast(0)
            .help("The pause after a first failure to get those keys at the start. It doubles with each further one.");
    public static final Setting<Long> JWKS_RETRY_BACKOFF_MAX_MS = TABLE.ofLong(
                    "sasl.oauthbearer.jwks.endpoint.retry.backoff.max.ms")
            .byDefault(10_000L)
            .atLeast(0)
            .help("What those pauses may add up to before the start fails.");
    public static final Setting<List<String>> EXPECTED_AUDIENCE = TABLE.ofList("sasl.oauthbearer.expected.audience")
            .help("A token's aud claim must hold one of these. Without any, it must have no aud claim.");
    public static final Setting<String> EXPECTED_ISSUER = TABLE.ofString("sasl.oauthbearer.expected.issuer")
            .help("What a token's iss claim must be. Without it, any will do.");
    public static final Setting<Integer> CLOCK_SKEW_SECONDS = TABLE.ofInt("sasl.oauthbearer.clock.skew.seconds")
            .byDefault(30)
            .atLeast(0)
            .help("How far the identity provider's clock may differ from the broker's.");
    public static final Setting<String> SUB_CLAIM_NAME = TABLE.ofString("sasl.oauthbearer.sub.claim.name")
            .byDefault("sub")
            .help("The claim that holds the user's name.");
    public static final Setting<String> SCOPE_CLAIM_NAME = TABLE.ofString("sasl.oauthbearer.scope.claim.name")
            .byDefault("scope")
            .help("The claim that holds the scope, which must be text or a list. Permissions come from ACLs alone.");
    public static final Setting<List<String>> PRINCIPAL_TO_LOCAL_RULES = TABLE.ofList(
                    "sasl.kerberos.principal.to.local.rules")
            .byDefault(List.of("DEFAULT"))
            .help("How a Kerberos principal becomes a user name. The first rule that applies counts.");

    static {
        OAuthKeys.TABLE.all().forEach(TABLE::add);
        KerberosKeys.TABLE.all().forEach(TABLE::add);
    }

    private SignOnKeys() {}
}
