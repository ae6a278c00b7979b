package dev.odradek.common.security.token.delegation;

import java.security.MessageDigest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A login for jobs: the token's id is the user name, and its HMAC in Base64 the password. */
public final class DelegationToken {
    private final TokenInformation tokenInfo;
    private final byte[] hmac;

    public DelegationToken(TokenInformation tokenInfo, byte[] hmac) {
        this.tokenInfo = tokenInfo;
        this.hmac = hmac.clone();
    }

    public TokenInformation tokenInfo() {
        return tokenInfo;
    }

    public byte[] hmac() {
        return hmac.clone();
    }

    public String hmacAsBase64String() {
        return Base64.getEncoder().encodeToString(hmac);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DelegationToken that
                && tokenInfo.equals(that.tokenInfo)
                && MessageDigest.isEqual(hmac, that.hmac);
    }

    @Override
    public int hashCode() {
        return tokenInfo.hashCode();
    }

    /** Without the HMAC. */
    @Override
    public String toString() {
        return "DelegationToken[" + tokenInfo + "]";
    }
}
