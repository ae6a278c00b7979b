package dev.odradek.server.api.settings;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.IncrementalAlterConfigsRequest;
import dev.odradek.protocol.message.IncrementalAlterConfigsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.settings.ConfigChanges.Change;
import dev.odradek.server.api.settings.ConfigChanges.Entry;
import dev.odradek.server.api.settings.ConfigChanges.Outcome;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Changes some overrides of topics, of this broker or of the cluster's defaults, or the levels of loggers. */
record IncrementalAlterConfigsHandler(ConfigChanges changes, Executor blocking)
        implements ApiHandler<IncrementalAlterConfigsRequest, IncrementalAlterConfigsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.INCREMENTAL_ALTER_CONFIGS;
    }

    @Override
    public Permission permission(IncrementalAlterConfigsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<IncrementalAlterConfigsResponse> handle(
            IncrementalAlterConfigsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(
                () -> answer(changes.make(read(request), request.validateOnly(), context.access())), blocking);
    }

    @Override
    public IncrementalAlterConfigsResponse refuse(
            IncrementalAlterConfigsRequest request, ErrorCode error, int version) {
        return answer(read(request).stream()
                .map(change -> new Outcome(change, error, null))
                .toList());
    }

    private static List<Change> read(IncrementalAlterConfigsRequest request) {
        return request.resources().stream()
                .map(resource -> new Change(
                        resource.resourceType(),
                        resource.resourceName(),
                        resource.configs().stream()
                                .map(it -> new Entry(it.name(), it.configOperation(), it.value()))
                                .toList(),
                        false))
                .toList();
    }

    private static IncrementalAlterConfigsResponse answer(List<Outcome> outcomes) {
        return new IncrementalAlterConfigsResponse()
                .responses(outcomes.stream()
                        .map(outcome -> new IncrementalAlterConfigsResponse.Resource()
                                .resourceType(outcome.change().type())
                                .resourceName(outcome.change().name())
                                .errorCode(outcome.error())
                                .errorMessage(outcome.message()))
                        .toList());
    }
}
