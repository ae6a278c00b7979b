package dev.odradek.server.login;

import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.token.DelegationTokens;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Delegation tokens as SCRAM sees them: the id is the name, and the HMAC in Base64 the password. A credential takes
 * milliseconds to derive, so that is done at a login and not for every token at the start.
 */
final class TokenAccounts implements ScramAccounts {
    private static final int MAX_REMEMBERED = 4096;

    private record Password(Scram scram, String text) {}

    private final DelegationTokens tokens;
    private final byte[] saltKey;
    private final Map<Password, ScramCredential> remembered = new ConcurrentHashMap<>();

    TokenAccounts(DelegationTokens tokens, byte[] saltKey) {
        this.tokens = tokens;
        this.saltKey = saltKey;
    }

    /** Derives and remembers for any id, so that neither the time nor the salt shows whether a token exists. */
    @Override
    public Optional<Account> find(Scram scram, String id) {
        byte[] hmac = tokens.hmacOf(id);
        if (remembered.size() >= MAX_REMEMBERED) {
            remembered.clear();
        }
        ScramCredential credential = remembered.computeIfAbsent(
                new Password(scram, Base64.getEncoder().encodeToString(hmac)), password -> derive(password, id));
        return tokens.findValid(hmac)
                .map(token -> new Account(
                        credential,
                        new Identity(token.owner(), Identity.Proof.DELEGATION_TOKEN),
                        token.expiryTimestamp()));
    }

    private ScramCredential derive(Password password, String id) {
        Scram scram = password.scram;
        byte[] salt = ScramServer.madeUpSalt(scram, saltKey, true, id);
        return scram.credential(
                scram.saltedPassword(password.text, salt, Scram.MIN_ITERATIONS), salt, Scram.MIN_ITERATIONS);
    }
}
