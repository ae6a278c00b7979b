package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;

import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.common.quota.ClientQuotaFilterComponent;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeClientQuotasRequest;
import dev.odradek.protocol.message.DescribeClientQuotasRequest.Component;
import dev.odradek.protocol.message.DescribeClientQuotasResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.quota.Quota;
import dev.odradek.server.quota.StoredQuotas;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Lists the stored quotas whose entities match a filter. */
record DescribeClientQuotasHandler(StoredQuotas quotas, Executor workers)
        implements ApiHandler<DescribeClientQuotasRequest, DescribeClientQuotasResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_CLIENT_QUOTAS;
    }

    @Override
    public Permission permission(DescribeClientQuotasRequest request, int version) {
        return Permission.onCluster(DESCRIBE_CONFIGS);
    }

    @Override
    public CompletableFuture<DescribeClientQuotasResponse> handle(
            DescribeClientQuotasRequest request, RequestContext context) {
        String problem = problemWith(request.components());
        if (problem != null) {
            return CompletableFuture.completedFuture(refuse(request, ErrorCode.INVALID_REQUEST, context.version())
                    .errorMessage(problem));
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    List<DescribeClientQuotasResponse.Entry> entries = new ArrayList<>();
                    quotas.readAll().forEach((entity, values) -> {
                        if (matches(request, entity.entries())) {
                            entries.add(entry(entity, values));
                        }
                    });
                    return new DescribeClientQuotasResponse().errorMessage(null).entries(entries);
                },
                workers);
    }

    @Override
    public DescribeClientQuotasResponse refuse(DescribeClientQuotasRequest request, ErrorCode error, int version) {
        return new DescribeClientQuotasResponse()
                .errorCode(error)
                .errorMessage(null)
                .entries(null);
    }

    private static @Nullable String problemWith(List<Component> components) {
        Set<String> types = new HashSet<>();
        for (Component component : components) {
            if (!ClientQuotaEntity.isValidEntityType(component.entityType()) || !types.add(component.entityType())) {
                return "A filter may name user, client-id and ip, each at most once.";
            }
            boolean byName = component.matchType() == ClientQuotaFilterComponent.BY_NAME;
            if (component.matchType() < 0
                    || component.matchType() > ClientQuotaFilterComponent.BY_TYPE
                    || byName == (component.match() == null)) {
                return "A filter matches by a name that it gives, the default, or any entity of a type.";
            }
        }
        return types.size() > 1 && types.contains(ClientQuotaEntity.IP)
                ? "A filter for an ip may not name a user or client-id."
                : null;
    }

    private static boolean matches(DescribeClientQuotasRequest filter, Map<String, @Nullable String> names) {
        return (!filter.strict() || names.size() == filter.components().size())
                && filter.components().stream()
                        .allMatch(component -> names.containsKey(component.entityType())
                                && (component.matchType() == ClientQuotaFilterComponent.BY_TYPE
                                        || Objects.equals(component.match(), names.get(component.entityType()))));
    }

    private static DescribeClientQuotasResponse.Entry entry(ClientQuotaEntity entity, Map<Quota, Double> values) {
        var entry = new DescribeClientQuotasResponse.Entry();
        entity.entries()
                .forEach((type, name) -> entry.entity()
                        .add(new DescribeClientQuotasResponse.Entity()
                                .entityType(type)
                                .entityName(name)));
        values.forEach((quota, value) -> entry.values()
                .add(new DescribeClientQuotasResponse.Value().key(quota.key()).value(value)));
        return entry;
    }
}
