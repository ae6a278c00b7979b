package dev.odradek.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.login.ScramAccounts.Account;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SCRAM (RFC 5802). An unknown name is led through the same steps with a made-up credential, and fails where a wrong
 * password does.
 */
final class ScramServer implements ServerMechanism {
    private static final Pattern CLIENT_FIRST = Pattern.compile(
            "(?<header>[ny],(?:a=(?<actingAs>[^,]+))?,)(?<bare>n=(?<name>[^,]+),r=(?<nonce>[!-+\\--~]+)(?<extensions>,.*)?)");
    private static final Pattern CLIENT_FINAL =
            Pattern.compile("(?<signed>c=(?<header>[^,]+),r=(?<nonce>[^,]+)(?:,.*)?),p=(?<proof>[^,]+)");

    /** Far more than any name and nonce need. It bounds the matching that a stranger can ask for. */
    private static final int MAX_MESSAGE_BYTES = 8192;

    private final Scram scram;
    private final Sources sources;

    /**
     * Where credentials come from, real or made up.
     *
     * @param saltKey what made-up salts come from; every broker has the same, at every start, as with real salts
     * @param usualIterations the count that most users have
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Sources(ScramAccounts users, ScramAccounts tokens, byte[] saltKey, ToIntFunction<Scram> usualIterations) {}

    ScramServer(Scram scram, Sources sources) {
        this.scram = scram;
        this.sources = sources;
    }

    @Override
    public Attempt begin() {
        return new Attempt() {
            private @Nullable Challenge challenge;

            @Override
            public Step evaluate(byte[] token) {
                if (challenge != null) {
                    return challenge.verify(match(CLIENT_FINAL, token));
                }
                challenge = new Challenge(match(CLIENT_FIRST, token));
                return Step.challenge(challenge.serverFirst.getBytes(UTF_8));
            }
        };
    }

    private final class Challenge {
        private final Matcher clientFirst;
        private final String name;
        private final boolean byToken;
        private final ScramCredential madeUp;
        private final String nonce;
        private final String serverFirst;

        Challenge(Matcher clientFirst) {
            this.clientFirst = clientFirst;
            name = clientFirst.group("name").replace("=2C", ",").replace("=3D", "=");
            String actingAs = clientFirst.group("actingAs");
            if (actingAs != null && !actingAs.equals(clientFirst.group("name"))) {
                throw new LoginRefusedException("Authentication failed: a user cannot log in to act as another");
            }
            String extensions = clientFirst.group("extensions");
            byToken = extensions != null
                    && Arrays.stream(extensions.split(",")).anyMatch("tokenauth=true"::equalsIgnoreCase);
            // Made for known names too, so that both take the same time.
            madeUp = scram.credential(
                    Scram.randomText().getBytes(UTF_8),
                    madeUpSalt(scram, sources.saltKey, byToken, name),
                    byToken ? Scram.MIN_ITERATIONS : sources.usualIterations.applyAsInt(scram));
            ScramCredential shown = account().map(Account::credential).orElse(madeUp);
            nonce = clientFirst.group("nonce") + Scram.randomText();
            serverFirst = "r=" + nonce + ",s=" + encode(shown.salt()) + ",i=" + shown.iterations();
        }

        /** Asked at each step, so that a credential which is removed between them lets nobody in. */
        private Optional<Account> account() {
            return (byToken ? sources.tokens : sources.users)
                    .find(scram, name)
                    .filter(account -> account.expiresAtMs() > System.currentTimeMillis());
        }

        Step verify(Matcher clientFinal) {
            String echoed = clientFinal.group("nonce");
            // Older releases of librdkafka put their own nonce in front once more.
            boolean sameNonce = echoed.equals(nonce) || echoed.equals(clientFirst.group("nonce") + nonce);
            String header = encode(clientFirst.group("header").getBytes(UTF_8));
            if (!sameNonce || !clientFinal.group("header").equals(header)) {
                throw malformed();
            }
            Optional<Account> account = account();
            ScramCredential credential = account.map(Account::credential).orElse(madeUp);
            String transcript = clientFirst.group("bare") + "," + serverFirst + "," + clientFinal.group("signed");
            if (!scram.verifies(decode(clientFinal.group("proof")), credential, transcript) || account.isEmpty()) {
                String unknown = byToken ? "unknown or expired token " : "no credential for ";
                throw new LoginRefusedException(
                        "Authentication failed during authentication due to invalid credentials with SASL mechanism "
                                + scram.mechanismName(),
                        (account.isEmpty() ? unknown : "wrong password for ") + name);
            }
            byte[] signature = ("v=" + encode(scram.serverSignature(credential, transcript))).getBytes(UTF_8);
            return new Step(signature, account.get().identity(), account.get().expiresAtMs());
        }
    }

    static byte[] madeUpSalt(Scram scram, byte[] saltKey, boolean byToken, String name) {
        return scram.madeUpText(saltKey, byToken + "," + name).getBytes(UTF_8);
    }

    private Matcher match(Pattern form, byte[] token) {
        Matcher fields = form.matcher(token.length > MAX_MESSAGE_BYTES ? "" : new String(token, UTF_8));
        if (!fields.matches()) {
            throw malformed();
        }
        return fields;
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private LoginRefusedException malformed() {
        return new LoginRefusedException("Authentication failed: the message does not follow " + scram.mechanismName());
    }
}
