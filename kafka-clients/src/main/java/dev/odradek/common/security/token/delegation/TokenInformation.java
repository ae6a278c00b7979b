package dev.odradek.common.security.token.delegation;

import dev.odradek.common.security.auth.KafkaPrincipal;
import java.util.Collection;
import java.util.List;

/**
 * All of a delegation token that is not secret. Times are milliseconds since the epoch.
 *
 * @param owner as whom the token logs in
 * @param tokenRequester who asked for it, which is the owner unless that was someone else's right
 * @param maxTimestamp the time beyond which no renewal carries it
 */
public record TokenInformation(
        String tokenId,
        KafkaPrincipal owner,
        KafkaPrincipal tokenRequester,
        Collection<KafkaPrincipal> renewers,
        long issueTimestamp,
        long maxTimestamp,
        long expiryTimestamp) {
    public TokenInformation {
        renewers = List.copyOf(renewers);
    }

    public TokenInformation(
            String tokenId,
            KafkaPrincipal owner,
            Collection<KafkaPrincipal> renewers,
            long issueTimestamp,
            long maxTimestamp,
            long expiryTimestamp) {
        this(tokenId, owner, owner, renewers, issueTimestamp, maxTimestamp, expiryTimestamp);
    }

    public String ownerAsString() {
        return owner.toString();
    }

    public String tokenRequesterAsString() {
        return tokenRequester.toString();
    }

    public Collection<String> renewersAsString() {
        return renewers.stream().map(KafkaPrincipal::toString).toList();
    }

    /** True of the requester too. */
    public boolean ownerOrRenewer(KafkaPrincipal principal) {
        return owner.equals(principal) || tokenRequester.equals(principal) || renewers.contains(principal);
    }
}
