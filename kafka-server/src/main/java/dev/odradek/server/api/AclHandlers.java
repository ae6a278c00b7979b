package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.ALTER;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateAclsRequest;
import dev.odradek.protocol.message.CreateAclsResponse;
import dev.odradek.protocol.message.DeleteAclsRequest;
import dev.odradek.protocol.message.DeleteAclsResponse;
import dev.odradek.protocol.message.DescribeAclsRequest;
import dev.odradek.protocol.message.DescribeAclsResponse;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The ACL calls of a cluster without an authorizer. MirrorMaker 2 tolerates this answer, but not a missing API. */
public final class AclHandlers {
    private AclHandlers() {}

    public static List<ApiHandler<?, ?>> of() {
        return List.of(
                new Disabled<>(ApiKey.DESCRIBE_ACLS, AclHandlers::refuseDescribe),
                new Disabled<>(ApiKey.CREATE_ACLS, AclHandlers::refuseCreate),
                new Disabled<>(ApiKey.DELETE_ACLS, AclHandlers::refuseDelete));
    }

    private static DescribeAclsResponse refuseDescribe(DescribeAclsRequest request, ErrorCode error) {
        return new DescribeAclsResponse().errorCode(error).errorMessage(explain(error));
    }

    private static CreateAclsResponse refuseCreate(CreateAclsRequest request, ErrorCode error) {
        var result = new CreateAclsResponse.Result().errorCode(error).errorMessage(explain(error));
        return new CreateAclsResponse()
                .results(request.creations().stream().map(creation -> result).toList());
    }

    private static DeleteAclsResponse refuseDelete(DeleteAclsRequest request, ErrorCode error) {
        var result = new DeleteAclsResponse.Filter().errorCode(error).errorMessage(explain(error));
        return new DeleteAclsResponse()
                .filterResults(request.filters().stream().map(filter -> result).toList());
    }

    private static @Nullable String explain(ErrorCode error) {
        return error == ErrorCode.SECURITY_DISABLED ? "This cluster has no authorizer, and so no ACLs." : null;
    }

    private record Disabled<Q extends Request<R>, R extends Message>(ApiKey api, BiFunction<Q, ErrorCode, R> refusal)
            implements ApiHandler<Q, R> {
        @Override
        public Permission permission(Q request, int version) {
            return Permission.onCluster(api == ApiKey.DESCRIBE_ACLS ? DESCRIBE : ALTER);
        }

        @Override
        public CompletableFuture<R> handle(Q request, RequestContext context) {
            return CompletableFuture.completedFuture(refuse(request, ErrorCode.SECURITY_DISABLED, context.version()));
        }

        @Override
        public R refuse(Q request, ErrorCode error, int version) {
            return refusal.apply(request, error);
        }
    }
}
