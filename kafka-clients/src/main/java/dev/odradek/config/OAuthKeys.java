package dev.odradek.config;

/** The settings by which a client, or a broker as the client of another, gets its tokens. */
public final class OAuthKeys {
    public static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> TOKEN_ENDPOINT_URL = TABLE.ofString("sasl.oauthbearer.token.endpoint.url")
            .help("Where OAUTHBEARER gets its token: the identity provider's https or http URL, or a file: URL.");
    public static final Setting<Boolean> HEADER_URLENCODE = TABLE.ofBoolean("sasl.oauthbearer.header.urlencode")
            .byDefault(false)
            .help("Whether to URL-encode the client's id and secret for the token endpoint, as RFC 6749 asks.");
    public static final Setting<Integer> CONNECT_TIMEOUT_MS = TABLE.ofInt("sasl.login.connect.timeout.ms")
            .byDefault(10_000)
            .atLeast(1)
            .help("How long to wait for a connection to the identity provider.");
    public static final Setting<Integer> READ_TIMEOUT_MS = TABLE.like("sasl.login.read.timeout.ms", CONNECT_TIMEOUT_MS)
            .help("How long to wait for the identity provider's answer.");
    public static final Setting<Long> RETRY_BACKOFF_MS = TABLE.ofLong("sasl.login.retry.backoff.ms")
            .byDefault(100L)
            .atLeast(0)
            .help("The pause after a first failure to get a token. It doubles with each further one.");
    public static final Setting<Long> RETRY_BACKOFF_MAX_MS = TABLE.ofLong("sasl.login.retry.backoff.max.ms")
            .byDefault(10_000L)
            .atLeast(0)
            .help("What those pauses may add up to before the login fails.");
    public static final Setting<Double> REFRESH_WINDOW_FACTOR = TABLE.ofDouble("sasl.login.refresh.window.factor")
            .byDefault(0.8)
            .allowing("0.5 to 1", share -> share >= 0.5 && share <= 1)
            .help("The share of a token's life after which the next login gets a new one.");
    public static final Setting<Double> REFRESH_WINDOW_JITTER = TABLE.ofDouble("sasl.login.refresh.window.jitter")
            .byDefault(0.05)
            .allowing("0 to 0.25", share -> share >= 0 && share <= 0.25)
            .help("The most that chance adds to that share.");
    public static final Setting<Integer> REFRESH_MIN_PERIOD_SECONDS = TABLE.ofShort(
                    "sasl.login.refresh.min.period.seconds")
            .byDefault(60)
            .between(0, 900)
            .help("How long a token is used at least, if it lives long enough for this and the buffer.");
    public static final Setting<Integer> REFRESH_BUFFER_SECONDS = TABLE.ofShort("sasl.login.refresh.buffer.seconds")
            .byDefault(300)
            .between(0, 3600)
            .help("How long before its end a token is replaced at the latest, if it lives long enough.");

    private OAuthKeys() {}
}
