package dev.odradek.server.api.security;

import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.protocol.AclFields;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateAclsRequest;
import dev.odradek.protocol.message.CreateAclsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Adds ACLs. One that is refused leaves the others alone. */
record CreateAclsHandler(AclHandlers.Backend acls) implements ApiHandler<CreateAclsRequest, CreateAclsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.CREATE_ACLS;
    }

    @Override
    public Permission permission(CreateAclsRequest request, int version) {
        return Permission.onCluster(AclOperation.ALTER);
    }

    @Override
    public CompletableFuture<CreateAclsResponse> handle(CreateAclsRequest request, RequestContext context) {
        return acls.answer(store -> {
            List<Optional<AclBinding>> asked =
                    request.creations().stream().map(CreateAclsHandler::acl).toList();
            Map<AclBinding, RefusedException> refusals =
                    store.add(asked.stream().flatMap(Optional::stream).toList());
            return new CreateAclsResponse()
                    .results(asked.stream()
                            .map(acl -> acl.isPresent()
                                    ? outcome(refusals.get(acl.get()))
                                    : result(ErrorCode.INVALID_REQUEST, "ANY and MATCH are for filters."))
                            .toList());
        });
    }

    private static Optional<AclBinding> acl(CreateAclsRequest.Creation asked) {
        try {
            return Optional.of(new AclBinding(
                    AclFields.pattern(asked.resourceType(), asked.resourceName(), asked.resourcePatternType()),
                    AclFields.entry(asked.principal(), asked.host(), asked.operation(), asked.permissionType())));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static CreateAclsResponse.Result outcome(@Nullable RefusedException refusal) {
        return refusal == null ? result(ErrorCode.NONE, null) : result(refusal.error(), refusal.explanation());
    }

    private static CreateAclsResponse.Result result(ErrorCode error, @Nullable String message) {
        return new CreateAclsResponse.Result().errorCode(error).errorMessage(message);
    }

    @Override
    public CreateAclsResponse refuse(CreateAclsRequest request, ErrorCode error, int version) {
        return new CreateAclsResponse()
                .results(Collections.nCopies(request.creations().size(), result(error, AclHandlers.explain(error))));
    }
}
