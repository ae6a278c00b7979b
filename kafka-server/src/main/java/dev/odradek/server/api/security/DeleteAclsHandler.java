package dev.odradek.server.api.security;

import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.protocol.AclFields;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DeleteAclsRequest;
import dev.odradek.protocol.message.DeleteAclsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Removes the ACLs that match filters. Version 0 knows literal patterns only. */
record DeleteAclsHandler(AclHandlers.Backend acls) implements ApiHandler<DeleteAclsRequest, DeleteAclsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DELETE_ACLS;
    }

    @Override
    public Permission permission(DeleteAclsRequest request, int version) {
        return Permission.onCluster(AclOperation.ALTER);
    }

    @Override
    public CompletableFuture<DeleteAclsResponse> handle(DeleteAclsRequest request, RequestContext context) {
        return acls.answer(store -> {
            List<AclBindingFilter> filters =
                    request.filters().stream().map(DeleteAclsHandler::filter).toList();
            // A filter with an unknown code matches nothing.
            List<List<AclBinding>> removed = store.remove(filters);
            List<DeleteAclsResponse.Filter> results = new ArrayList<>();
            for (int i = 0; i < filters.size(); i++) {
                results.add(result(filters.get(i).isUnknown() ? ErrorCode.INVALID_REQUEST : ErrorCode.NONE)
                        .matchingAcls(removed.get(i).stream()
                                .map(DeleteAclsHandler::match)
                                .toList()));
            }
            return new DeleteAclsResponse().filterResults(results);
        });
    }

    private static AclBindingFilter filter(DeleteAclsRequest.Filter asked) {
        return new AclBindingFilter(
                AclFields.patternFilter(
                        asked.resourceTypeFilter(), asked.resourceNameFilter(), asked.patternTypeFilter()),
                AclFields.entryFilter(
                        asked.principalFilter(), asked.hostFilter(), asked.operation(), asked.permissionType()));
    }

    private static DeleteAclsResponse.Acl match(AclBinding acl) {
        return new DeleteAclsResponse.Acl()
                .errorMessage(null)
                .resourceType(acl.pattern().resourceType().code())
                .resourceName(acl.pattern().name())
                .patternType(acl.pattern().patternType().code())
                .principal(acl.entry().principal())
                .host(acl.entry().host())
                .operation(acl.entry().operation().code())
                .permissionType(acl.entry().permissionType().code());
    }

    private static DeleteAclsResponse.Filter result(ErrorCode error) {
        return new DeleteAclsResponse.Filter().errorCode(error).errorMessage(AclHandlers.explain(error));
    }

    @Override
    public DeleteAclsResponse refuse(DeleteAclsRequest request, ErrorCode error, int version) {
        return new DeleteAclsResponse()
                .filterResults(Collections.nCopies(request.filters().size(), result(error)));
    }
}
