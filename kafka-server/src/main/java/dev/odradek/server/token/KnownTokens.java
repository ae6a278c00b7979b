package dev.odradek.server.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.server.zk.TokenStore;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The tokens in memory, by their HMACs, which each broker works out from the id and the secret. Thread-safe. */
final class KnownTokens implements TokenStore.Copy {
    private static final String ALGORITHM = "HmacSHA512";

    private final SecretKeySpec secret;
    private final Map<ByteBuffer, DelegationToken> byHmac = new ConcurrentHashMap<>();

    KnownTokens(String secret) {
        this.secret = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    }

    /** Whether or not such a token exists. */
    byte[] hmacOf(String id) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            return mac.doFinal(id.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Nullable
    TokenInformation find(byte[] hmac) {
        DelegationToken token = byHmac.get(ByteBuffer.wrap(hmac));
        return token == null ? null : token.tokenInfo();
    }

    Collection<DelegationToken> all() {
        return byHmac.values();
    }

    @Override
    public void put(TokenInformation token) {
        byte[] hmac = hmacOf(token.tokenId());
        byHmac.put(ByteBuffer.wrap(hmac), new DelegationToken(token, hmac));
    }

    @Override
    public void remove(String id) {
        byHmac.remove(ByteBuffer.wrap(hmacOf(id)));
    }

    @Override
    public Set<String> ids() {
        return all().stream().map(token -> token.tokenInfo().tokenId()).collect(Collectors.toSet());
    }
}
