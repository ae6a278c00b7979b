package dev.odradek.server.api.security;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.SaslAuthenticateRequest;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import dev.odradek.protocol.message.SaslHandshakeResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.login.Login;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The two APIs of a login. A listener without SASL serves them too, to tell a client that it has the wrong port. */
public final class SaslHandlers {
    private SaslHandlers() {}

    public static List<ApiHandler<?, ?>> of() {
        return List.of(new Handshake(), new Authenticate());
    }

    private record Handshake() implements ApiHandler<SaslHandshakeRequest, SaslHandshakeResponse> {
        @Override
        public ApiKey api() {
            return ApiKey.SASL_HANDSHAKE;
        }

        @Override
        public Permission permission(SaslHandshakeRequest request, int version) {
            return Permission.NONE;
        }

        @Override
        public CompletableFuture<SaslHandshakeResponse> handle(SaslHandshakeRequest request, RequestContext context) {
            return Login.of(context.channel())
                    .map(login -> login.onHandshake(request.mechanism(), context.version() == 0))
                    .orElseGet(() -> completedFuture(refuse(request, ErrorCode.ILLEGAL_SASL_STATE, context.version())));
        }

        @Override
        public SaslHandshakeResponse refuse(SaslHandshakeRequest request, ErrorCode error, int version) {
            return new SaslHandshakeResponse().errorCode(error);
        }
    }

    private record Authenticate() implements ApiHandler<SaslAuthenticateRequest, SaslAuthenticateResponse> {
        @Override
        public ApiKey api() {
            return ApiKey.SASL_AUTHENTICATE;
        }

        @Override
        public Permission permission(SaslAuthenticateRequest request, int version) {
            return Permission.NONE;
        }

        @Override
        public CompletableFuture<SaslAuthenticateResponse> handle(
                SaslAuthenticateRequest request, RequestContext context) {
            return Login.of(context.channel())
                    .map(login -> login.onToken(request.authBytes()))
                    .orElseGet(() -> completedFuture(refuse(request, ErrorCode.ILLEGAL_SASL_STATE, context.version())
                            .errorMessage("This listener has no SASL.")));
        }

        @Override
        public SaslAuthenticateResponse refuse(SaslAuthenticateRequest request, ErrorCode error, int version) {
            return new SaslAuthenticateResponse().errorCode(error).errorMessage(null);
        }
    }
}
