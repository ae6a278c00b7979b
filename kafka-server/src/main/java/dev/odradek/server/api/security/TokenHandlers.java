package dev.odradek.server.api.security;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.token.DelegationTokens;
import java.util.List;
import java.util.Optional;

/** The handlers for delegation tokens, and the two checks that they share. */
public final class TokenHandlers {
    private final Optional<DelegationTokens> tokens;

    private TokenHandlers(Optional<DelegationTokens> tokens) {
        this.tokens = tokens;
    }

    public static List<ApiHandler<?, ?>> of(Optional<DelegationTokens> tokens) {
        TokenHandlers shared = new TokenHandlers(tokens);
        return List.of(
                new CreateDelegationTokenHandler(shared),
                new RenewDelegationTokenHandler(shared),
                new ExpireDelegationTokenHandler(shared),
                new DescribeDelegationTokenHandler(shared));
    }

    /** Refuses a caller who is anonymous, or who could use one token to get the next. */
    static KafkaPrincipal caller(RequestContext context) {
        Identity identity = context.identity();
        return switch (identity.proof()) {
            case CERTIFICATE, SASL -> identity.principal();
            case NONE, DELEGATION_TOKEN -> throw new RefusedException(ErrorCode.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED);
        };
    }

    DelegationTokens tokens() {
        return tokens.orElseThrow(() -> new RefusedException(ErrorCode.DELEGATION_TOKEN_AUTH_DISABLED));
    }
}
