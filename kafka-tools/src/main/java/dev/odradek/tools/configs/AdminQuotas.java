package dev.odradek.tools.configs;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.common.quota.ClientQuotaFilter;
import dev.odradek.common.quota.ClientQuotaFilterComponent;
import dev.odradek.tools.configs.Selection.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The quotas of users, clients and addresses, through the brokers. */
public record AdminQuotas(Admin admin) implements ConfigAccess {
    private static final Comparator<String> KAFKAS_ORDER = Comparator.<String, Boolean>comparing(
                    "producer_byte_rate"::equals)
            .thenComparing(Comparator.naturalOrder());

    @Override
    public List<Description> describe(Selection selection) throws ExecutionException, InterruptedException {
        List<Description> descriptions = new ArrayList<>();
        read(selection).forEach((found, values) -> {
            Selection entity = new Selection(selection.parts().stream()
                    .map(part -> Part.of(part.type(), found.entries().get(quotaTypeOf(part))))
                    .toList());
            Map<String, Double> sorted = new TreeMap<>(KAFKAS_ORDER);
            sorted.putAll(values);
            String line = "Quota configs for "
                    + entity.userFirst().stream().map(AdminQuotas::label).collect(Collectors.joining(", ")) + " are "
                    + sorted.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
            descriptions.add(Description.ofValues(entity, line, sorted));
        });
        descriptions.sort(Comparator.comparing(Description::entity, Selection.BY_NAME));
        return descriptions;
    }

    @Override
    public String alter(Selection entity, Alteration alteration) throws ExecutionException, InterruptedException {
        ClientQuotaAlteration change = quotaAlteration(entity, alteration);
        if (!alteration.deleted().isEmpty()) {
            alteration.requireDeletedAmong(read(entity).values().stream()
                    .flatMap(values -> values.keySet().stream())
                    .toList());
        }
        admin.alterClientQuotas(List.of(change)).all().get();
        return entity.completion();
    }

    static ClientQuotaAlteration quotaAlteration(Selection entity, Alteration alteration) {
        Map<String, @Nullable String> names = new HashMap<>();
        entity.parts().forEach(part -> names.put(quotaTypeOf(part), part.name()));
        return new ClientQuotaAlteration(new ClientQuotaEntity(names), alteration.quotaOps());
    }

    private Map<ClientQuotaEntity, Map<String, Double>> read(Selection selection)
            throws ExecutionException, InterruptedException {
        return admin.describeClientQuotas(ClientQuotaFilter.containsOnly(
                        selection.parts().stream().map(AdminQuotas::condition).toList()))
                .entities()
                .get();
    }

    private static ClientQuotaFilterComponent condition(Part part) {
        String name = part.name();
        if (name != null) {
            return ClientQuotaFilterComponent.ofEntity(quotaTypeOf(part), name);
        }
        return part.any()
                ? ClientQuotaFilterComponent.ofEntityType(quotaTypeOf(part))
                : ClientQuotaFilterComponent.ofDefaultEntity(quotaTypeOf(part));
    }

    private static String quotaTypeOf(Part part) {
        return part.type() == EntityType.CLIENT ? ClientQuotaEntity.CLIENT_ID : part.type().singular;
    }

    private static String label(Part part) {
        String kind = part.type() == EntityType.IP ? part.type().singular : part.type().zooKeeperLabel;
        return part.name() == null ? "the default " + kind : kind + " '" + part.name() + "'";
    }
}
