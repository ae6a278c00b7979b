package dev.odradek.clients.admin;

import dev.odradek.clients.admin.DeleteAclsResult.FilterResult;
import dev.odradek.clients.admin.DeleteAclsResult.FilterResults;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.protocol.AclFields;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.CreateAclsRequest;
import dev.odradek.protocol.message.DeleteAclsRequest;
import dev.odradek.protocol.message.DeleteAclsResponse;
import dev.odradek.protocol.message.DescribeAclsRequest;
import dev.odradek.protocol.message.DescribeAclsResponse;
import dev.odradek.protocol.message.DescribeClusterRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The calls that read and change ACLs, which any broker serves. Answers come in the order of the request. */
record AclCalls(ClusterLinks links, Deadline deadline) {
    CompletableFuture<Collection<AclBinding>> describe(AclBindingFilter filter) {
        var request = new DescribeAclsRequest()
                .resourceTypeFilter(filter.patternFilter().resourceType().code())
                .resourceNameFilter(filter.patternFilter().name())
                .patternTypeFilter(filter.patternFilter().patternType().code())
                .principalFilter(filter.entryFilter().principal())
                .hostFilter(filter.entryFilter().host())
                .operation(filter.entryFilter().operation().code())
                .permissionType(filter.entryFilter().permissionType().code());
        return links.loop()
                .retry(
                        "describing ACLs",
                        deadline,
                        () -> links.sendToAny(request).thenApply(AclCalls::described));
    }

    CompletableFuture<Integer> operationsOnCluster() {
        var request = new DescribeClusterRequest().includeClusterAuthorizedOperations(true);
        return links.loop()
                .retry(
                        "describing the cluster",
                        deadline,
                        () -> links.sendToAny(request).thenApply(response -> {
                            Errors.check(response.errorCode(), "The cluster");
                            return response.clusterAuthorizedOperations();
                        }));
    }

    private static Collection<AclBinding> described(DescribeAclsResponse response) {
        if (response.errorCode() != ErrorCode.NONE) {
            throw Errors.of(response.errorCode(), "ACLs", response.errorMessage());
        }
        List<AclBinding> acls = new ArrayList<>();
        for (DescribeAclsResponse.Resource resource : response.resources()) {
            ResourcePattern pattern =
                    AclFields.pattern(resource.resourceType(), resource.resourceName(), resource.patternType());
            for (DescribeAclsResponse.Acl acl : resource.acls()) {
                acls.add(new AclBinding(
                        pattern, AclFields.entry(acl.principal(), acl.host(), acl.operation(), acl.permissionType())));
            }
        }
        return acls;
    }

    @SuppressWarnings("NullAway") // A future of Void completes with null.
    Map<AclBinding, CompletableFuture<Void>> create(Collection<AclBinding> acls) {
        return links.loop().retryEach("creating ACLs", deadline, acls, open -> {
            var request = new CreateAclsRequest()
                    .creations(open.keySet().stream().map(AclCalls::creation).toList());
            return links.sendToAny(request)
                    .thenAccept(response -> settle(open, response.results(), result -> {
                        if (result.errorCode() != ErrorCode.NONE) {
                            throw Errors.of(result.errorCode(), "ACLs", result.errorMessage());
                        }
                        return null;
                    }));
        });
    }

    private static CreateAclsRequest.Creation creation(AclBinding acl) {
        return new CreateAclsRequest.Creation()
                .resourceType(acl.pattern().resourceType().code())
                .resourceName(acl.pattern().name())
                .resourcePatternType(acl.pattern().patternType().code())
                .principal(acl.entry().principal())
                .host(acl.entry().host())
                .operation(acl.entry().operation().code())
                .permissionType(acl.entry().permissionType().code());
    }

    Map<AclBindingFilter, CompletableFuture<FilterResults>> delete(Collection<AclBindingFilter> filters) {
        return links.loop().retryEach("deleting ACLs", deadline, filters, open -> {
            var request = new DeleteAclsRequest()
                    .filters(open.keySet().stream().map(AclCalls::deletion).toList());
            return links.sendToAny(request)
                    .thenAccept(response -> settle(open, response.filterResults(), AclCalls::deleted));
        });
    }

    private static DeleteAclsRequest.Filter deletion(AclBindingFilter filter) {
        return new DeleteAclsRequest.Filter()
                .resourceTypeFilter(filter.patternFilter().resourceType().code())
                .resourceNameFilter(filter.patternFilter().name())
                .patternTypeFilter(filter.patternFilter().patternType().code())
                .principalFilter(filter.entryFilter().principal())
                .hostFilter(filter.entryFilter().host())
                .operation(filter.entryFilter().operation().code())
                .permissionType(filter.entryFilter().permissionType().code());
    }

    private static FilterResults deleted(DeleteAclsResponse.Filter result) {
        if (result.errorCode() != ErrorCode.NONE) {
            throw Errors.of(result.errorCode(), "ACLs", result.errorMessage());
        }
        List<FilterResult> matches = new ArrayList<>();
        for (DeleteAclsResponse.Acl match : result.matchingAcls()) {
            AclBinding acl = new AclBinding(
                    AclFields.pattern(match.resourceType(), match.resourceName(), match.patternType()),
                    AclFields.entry(match.principal(), match.host(), match.operation(), match.permissionType()));
            matches.add(new FilterResult(
                    acl,
                    match.errorCode() == ErrorCode.NONE
                            ? null
                            : Errors.of(match.errorCode(), acl, match.errorMessage())));
        }
        return new FilterResults(matches);
    }

    /** A failure that may pass leaves its result open, and is thrown for another try. */
    private static <A, V> void settle(Map<?, CompletableFuture<V>> open, List<A> answers, Function<A, V> outcome) {
        RetriableException passing = null;
        Iterator<CompletableFuture<V>> results = open.values().iterator();
        for (A answer : answers) {
            CompletableFuture<V> result = results.next();
            try {
                result.complete(outcome.apply(answer));
            } catch (RetriableException e) {
                passing = e;
            } catch (ApiException e) {
                result.completeExceptionally(e);
            }
        }
        if (passing != null) {
            throw passing;
        }
    }
}
