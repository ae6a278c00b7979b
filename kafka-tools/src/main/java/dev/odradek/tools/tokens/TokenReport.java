package dev.odradek.tools.tokens;

import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;

/** A token as {@code --json} prints it, and the table that is printed otherwise. */
public record TokenReport(
        String tokenId,
        String hmac,
        String owner,
        String requester,
        Collection<String> renewers,
        long issueTimestamp,
        long expiryTimestamp,
        long maxTimestamp) {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm");

    public static TokenReport of(DelegationToken token) {
        TokenInformation info = token.tokenInfo();
        return new TokenReport(
                info.tokenId(),
                token.hmacAsBase64String(),
                info.ownerAsString(),
                info.tokenRequesterAsString(),
                info.renewersAsString(),
                info.issueTimestamp(),
                info.expiryTimestamp(),
                info.maxTimestamp());
    }

    /** Kafka's layout, in which each row follows a line break of its own and the columns do not grow. */
    public static void print(PrintWriter out, List<DelegationToken> tokens) {
        row(out, "TOKENID", "HMAC", "OWNER", "REQUESTER", "RENEWERS", "ISSUEDATE", "EXPIRYDATE", "MAXDATE");
        tokens.stream()
                .map(TokenReport::of)
                .forEach(token -> row(
                        out,
                        token.tokenId,
                        token.hmac,
                        token.owner,
                        token.requester,
                        token.renewers,
                        date(token.issueTimestamp),
                        date(token.expiryTimestamp),
                        date(token.maxTimestamp)));
    }

    /** In local time. */
    public static String date(long timestampMs) {
        return MINUTE.format(Instant.ofEpochMilli(timestampMs).atZone(ZoneId.systemDefault()));
    }

    private static void row(PrintWriter out, Object... cells) {
        out.printf("%n%-15s %-30s %-15s %-15s %-25s %-15s %-15s %-15s%n", cells);
    }
}
