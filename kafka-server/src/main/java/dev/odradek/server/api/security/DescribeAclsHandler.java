package dev.odradek.server.api.security;

import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.protocol.AclFields;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeAclsRequest;
import dev.odradek.protocol.message.DescribeAclsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Lists the ACLs that match a filter. Version 0 knows literal patterns only. */
record DescribeAclsHandler(AclHandlers.Backend acls) implements ApiHandler<DescribeAclsRequest, DescribeAclsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_ACLS;
    }

    @Override
    public Permission permission(DescribeAclsRequest request, int version) {
        return Permission.onCluster(AclOperation.DESCRIBE);
    }

    @Override
    public CompletableFuture<DescribeAclsResponse> handle(DescribeAclsRequest request, RequestContext context) {
        return acls.answer(store -> {
            AclBindingFilter filter = new AclBindingFilter(
                    AclFields.patternFilter(
                            request.resourceTypeFilter(), request.resourceNameFilter(), request.patternTypeFilter()),
                    AclFields.entryFilter(
                            request.principalFilter(),
                            request.hostFilter(),
                            request.operation(),
                            request.permissionType()));
            if (filter.isUnknown()) {
                throw new RefusedException(ErrorCode.INVALID_REQUEST);
            }
            Map<ResourcePattern, DescribeAclsResponse.Resource> resources = new LinkedHashMap<>();
            for (AclBinding acl : store.describe(filter)) {
                resources
                        .computeIfAbsent(acl.pattern(), DescribeAclsHandler::resource)
                        .acls()
                        .add(new DescribeAclsResponse.Acl()
                                .principal(acl.entry().principal())
                                .host(acl.entry().host())
                                .operation(acl.entry().operation().code())
                                .permissionType(acl.entry().permissionType().code()));
            }
            return new DescribeAclsResponse().errorMessage(null).resources(List.copyOf(resources.values()));
        });
    }

    private static DescribeAclsResponse.Resource resource(ResourcePattern pattern) {
        return new DescribeAclsResponse.Resource()
                .resourceType(pattern.resourceType().code())
                .resourceName(pattern.name())
                .patternType(pattern.patternType().code());
    }

    @Override
    public DescribeAclsResponse refuse(DescribeAclsRequest request, ErrorCode error, int version) {
        return new DescribeAclsResponse().errorCode(error).errorMessage(AclHandlers.explain(error));
    }
}
