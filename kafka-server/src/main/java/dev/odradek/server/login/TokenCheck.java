package dev.odradek.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimNames;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.odradek.config.Settings;
import dev.odradek.server.config.SignOnKeys;
import java.text.ParseException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides whether a token is good, and for whom. Thread-safe; blocks while the keys are read. */
final class TokenCheck {
    record Bearer(String name, long expiresAtMs) {}

    /** The message is for the broker's log. It holds nothing of a token whose signature is not good. */
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1L;

        Rejected(String reason) {
            super(reason);
        }
    }

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    private final String nameClaim;
    private final String scopeClaim;

    TokenCheck(JWKSource<SecurityContext> keys, Settings settings) {
        nameClaim = settings.get(SignOnKeys.SUB_CLAIM_NAME);
        scopeClaim = settings.get(SignOnKeys.SCOPE_CLAIM_NAME);
        Collections.addAll(algorithms, JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512);
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, keys));
        // Providers call their tokens JWT, at+jwt and more. The audience tells what a token is for.
        processor.setJWSTypeVerifier((type, context) -> {});
        processor.setJWTClaimsSetVerifier(claimsVerifier(settings));
    }

    private static DefaultJWTClaimsVerifier<SecurityContext> claimsVerifier(Settings settings) {
        List<String> audience = settings.find(SignOnKeys.EXPECTED_AUDIENCE).orElse(List.of());
        JWTClaimsSet.Builder exact = new JWTClaimsSet.Builder();
        settings.find(SignOnKeys.EXPECTED_ISSUER)
                .filter(issuer -> !issuer.isEmpty())
                .ifPresent(exact::issuer);
        var verifier = new DefaultJWTClaimsVerifier<SecurityContext>(
                // To Nimbus, null stands for a token that names no audience.
                audience.isEmpty() ? Collections.singleton(null) : new HashSet<>(audience), exact.build(), null, null);
        verifier.setMaxClockSkew(settings.get(SignOnKeys.CLOCK_SKEW_SECONDS));
        return verifier;
    }

    Bearer check(String token) throws Rejected {
        JWTClaimsSet claims = verify(token);
        if (claims.getExpirationTime() == null) {
            throw new Rejected("the token has no " + JWTClaimNames.EXPIRATION_TIME + " claim");
        }
        if (!(claims.getClaim(nameClaim) instanceof String name) || name.isBlank()) {
            throw new Rejected("the token has no name in its " + nameClaim + " claim");
        }
        Object scope = claims.getClaim(scopeClaim);
        if (scope != null && !(scope instanceof String) && !(scope instanceof List)) {
            throw new Rejected("the token's " + scopeClaim + " claim is neither text nor a list");
        }
        return new Bearer(name.strip(), claims.getExpirationTime().toInstant().toEpochMilli());
    }

    private JWTClaimsSet verify(String token) throws Rejected {
        SignedJWT signed;
        try {
            signed = SignedJWT.parse(token);
        } catch (ParseException | RuntimeException e) {
            throw new Rejected("the token is not a signed JWT");
        }
        if (!algorithms.contains(signed.getHeader().getAlgorithm())) {
            throw new Rejected("the token is signed with neither RSA nor ECDSA");
        }
        try {
            return processor.process(signed, null);
        } catch (BadJOSEException | JOSEException e) {
            throw new Rejected(
                    e.getCause() instanceof ParseException
                            ? "the token's claims are malformed"
                            : String.valueOf(e.getMessage()));
        }
    }
}
