package dev.odradek.server.api.settings;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterConfigsRequest;
import dev.odradek.protocol.message.AlterConfigsResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.settings.ConfigChanges.Change;
import dev.odradek.server.api.settings.ConfigChanges.Entry;
import dev.odradek.server.api.settings.ConfigChanges.Outcome;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Replaces all the overrides of topics, of this broker or of the cluster's defaults. */
record AlterConfigsHandler(ConfigChanges changes, Executor blocking)
        implements ApiHandler<AlterConfigsRequest, AlterConfigsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.ALTER_CONFIGS;
    }

    @Override
    public Permission permission(AlterConfigsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<AlterConfigsResponse> handle(AlterConfigsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(
                () -> answer(changes.make(read(request), request.validateOnly(), context.access())), blocking);
    }

    @Override
    public AlterConfigsResponse refuse(AlterConfigsRequest request, ErrorCode error, int version) {
        return answer(read(request).stream()
                .map(change -> new Outcome(change, error, null))
                .toList());
    }

    private static List<Change> read(AlterConfigsRequest request) {
        return request.resources().stream()
                .map(resource -> new Change(
                        resource.resourceType(),
                        resource.resourceName(),
                        resource.configs().stream()
                                .map(it -> new Entry(it.name(), ConfigChanges.SET, it.value()))
                                .toList(),
                        true))
                .toList();
    }

    private static AlterConfigsResponse answer(List<Outcome> outcomes) {
        return new AlterConfigsResponse()
                .responses(outcomes.stream()
                        .map(outcome -> new AlterConfigsResponse.Resource()
                                .resourceType(outcome.change().type())
                                .resourceName(outcome.change().name())
                                .errorCode(outcome.error())
                                .errorMessage(outcome.message()))
                        .toList());
    }
}
