package dev.odradek.common.quota;

import java.util.Collection;
import java.util.List;

/** Matches the entities that match every component. A strict one also refuses those with a further type. */
public record ClientQuotaFilter(Collection<ClientQuotaFilterComponent> components, boolean strict) {
    public static ClientQuotaFilter contains(Collection<ClientQuotaFilterComponent> components) {
        return new ClientQuotaFilter(components, false);
    }

    public static ClientQuotaFilter containsOnly(Collection<ClientQuotaFilterComponent> components) {
        return new ClientQuotaFilter(components, true);
    }

    public static ClientQuotaFilter all() {
        return contains(List.of());
    }
}
