package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.ALTER_CONFIGS;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.AlterClientQuotasRequest;
import dev.odradek.protocol.message.AlterClientQuotasResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.quota.StoredQuotas;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Sets and removes quotas. Each entity's changes are made or refused together. */
record AlterClientQuotasHandler(StoredQuotas quotas, Executor workers)
        implements ApiHandler<AlterClientQuotasRequest, AlterClientQuotasResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.ALTER_CLIENT_QUOTAS;
    }

    @Override
    public Permission permission(AlterClientQuotasRequest request, int version) {
        return Permission.onCluster(ALTER_CONFIGS);
    }

    @Override
    public CompletableFuture<AlterClientQuotasResponse> handle(
            AlterClientQuotasRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(
                () -> new AlterClientQuotasResponse()
                        .entries(request.entries().stream()
                                .map(entry -> alter(entry, request.validateOnly()))
                                .toList()),
                workers);
    }

    @Override
    public AlterClientQuotasResponse refuse(AlterClientQuotasRequest request, ErrorCode error, int version) {
        return new AlterClientQuotasResponse()
                .entries(request.entries().stream()
                        .map(entry -> result(entry, error, null))
                        .toList());
    }

    private AlterClientQuotasResponse.Entry alter(AlterClientQuotasRequest.Entry entry, boolean validateOnly) {
        try {
            quotas.alter(alteration(entry), validateOnly);
            return result(entry, ErrorCode.NONE, null);
        } catch (ConfigException e) {
            return result(entry, ErrorCode.INVALID_REQUEST, e.getMessage());
        } catch (RefusedException e) {
            return result(entry, e.error(), e.getMessage());
        }
    }

    private static ClientQuotaAlteration alteration(AlterClientQuotasRequest.Entry entry) {
        Map<String, @Nullable String> names = new TreeMap<>();
        entry.entity().forEach(part -> names.put(part.entityType(), part.entityName()));
        if (names.size() < entry.entity().size()) {
            throw new ConfigException("An entity names one of its types twice.");
        }
        return new ClientQuotaAlteration(
                new ClientQuotaEntity(names),
                entry.ops().stream()
                        .map(op -> new ClientQuotaAlteration.Op(op.key(), op.remove() ? null : op.value()))
                        .toList());
    }

    private static AlterClientQuotasResponse.Entry result(
            AlterClientQuotasRequest.Entry entry, ErrorCode error, @Nullable String message) {
        return new AlterClientQuotasResponse.Entry()
                .errorCode(error)
                .errorMessage(message)
                .entity(entry.entity().stream()
                        .map(part -> new AlterClientQuotasResponse.Entity()
                                .entityType(part.entityType())
                                .entityName(part.entityName()))
                        .toList());
    }
}
