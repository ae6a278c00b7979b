package dev.odradek.common.quota;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Changes to the quotas of one entity, which are made or refused together. */
public record ClientQuotaAlteration(ClientQuotaEntity entity, Collection<Op> ops) {
    /** Sets a quota, or removes it if the value is null. */
    public record Op(String key, @Nullable Double value) {}
}
