package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.common.quota.ClientQuotaFilter;
import dev.odradek.common.quota.ClientQuotaFilterComponent;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterClientQuotasRequest;
import dev.odradek.protocol.message.AlterClientQuotasResponse;
import dev.odradek.protocol.message.DescribeClientQuotasRequest;
import dev.odradek.protocol.message.DescribeClientQuotasResponse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The calls that read and change quotas, which any broker serves. */
record QuotaCalls(ClusterLinks links, Deadline deadline) {
    CompletableFuture<Map<ClientQuotaEntity, Map<String, Double>>> describe(ClientQuotaFilter filter) {
        var request = new DescribeClientQuotasRequest()
                .strict(filter.strict())
                .components(
                        filter.components().stream().map(QuotaCalls::component).toList());
        return links.loop()
                .retry(
                        "describing quotas",
                        deadline,
                        () -> links.sendToAny(request).thenApply(QuotaCalls::quotas));
    }

    private static DescribeClientQuotasRequest.Component component(ClientQuotaFilterComponent asked) {
        var component = new DescribeClientQuotasRequest.Component().entityType(asked.entityType());
        Optional<String> match = asked.match();
        if (match == null) {
            return component.matchType(ClientQuotaFilterComponent.BY_TYPE).match(null);
        }
        return component
                .matchType(
                        match.isPresent() ? ClientQuotaFilterComponent.BY_NAME : ClientQuotaFilterComponent.BY_DEFAULT)
                .match(match.orElse(null));
    }

    private static Map<ClientQuotaEntity, Map<String, Double>> quotas(DescribeClientQuotasResponse response) {
        if (response.errorCode() != ErrorCode.NONE) {
            throw Errors.of(response.errorCode(), "quotas", response.errorMessage());
        }
        Map<ClientQuotaEntity, Map<String, Double>> quotas = new LinkedHashMap<>();
        for (DescribeClientQuotasResponse.Entry entry :
                requireNonNull(response.entries(), "an answer without quotas")) {
            Map<String, @Nullable String> names = new TreeMap<>();
            entry.entity().forEach(part -> names.put(part.entityType(), part.entityName()));
            Map<String, Double> values = new LinkedHashMap<>();
            entry.values().forEach(quota -> values.put(quota.key(), quota.value()));
            quotas.put(new ClientQuotaEntity(names), values);
        }
        return quotas;
    }

    Map<ClientQuotaEntity, CompletableFuture<Void>> alter(
            Collection<ClientQuotaAlteration> alterations, boolean validateOnly) {
        Map<ClientQuotaEntity, AlterClientQuotasRequest.Entry> entries = new LinkedHashMap<>();
        for (ClientQuotaAlteration alteration : alterations) {
            List<AlterClientQuotasRequest.Operation> operations = entries.computeIfAbsent(
                            alteration.entity(), QuotaCalls::entry)
                    .ops();
            for (ClientQuotaAlteration.Op op : alteration.ops()) {
                operations.add(new AlterClientQuotasRequest.Operation()
                        .key(op.key())
                        .remove(op.value() == null)
                        .value(requireNonNullElse(op.value(), 0.0)));
            }
        }
        return links.loop().retryEach("changing quotas", deadline, entries.keySet(), open -> {
            var request = new AlterClientQuotasRequest()
                    .validateOnly(validateOnly)
                    .entries(open.keySet().stream().map(entries::get).toList());
            return links.sendToAny(request).thenAccept(response -> settle(response, open));
        });
    }

    private static AlterClientQuotasRequest.Entry entry(ClientQuotaEntity entity) {
        List<AlterClientQuotasRequest.Entity> parts = new ArrayList<>();
        entity.entries()
                .forEach((type, name) -> parts.add(
                        new AlterClientQuotasRequest.Entity().entityType(type).entityName(name)));
        return new AlterClientQuotasRequest.Entry().entity(parts);
    }

    @SuppressWarnings("NullAway") // A future of Void completes with null.
    private static void settle(
            AlterClientQuotasResponse response, Map<ClientQuotaEntity, CompletableFuture<Void>> open) {
        for (AlterClientQuotasResponse.Entry answer : response.entries()) {
            Map<String, @Nullable String> names = new TreeMap<>();
            answer.entity().forEach(part -> names.put(part.entityType(), part.entityName()));
            CompletableFuture<Void> result =
                    requireNonNull(open.get(new ClientQuotaEntity(names)), "an answer about another entity");
            if (answer.errorCode() == ErrorCode.NONE) {
                result.complete(null);
            } else {
                result.completeExceptionally(Errors.of(answer.errorCode(), names.toString(), answer.errorMessage()));
            }
        }
    }
}
