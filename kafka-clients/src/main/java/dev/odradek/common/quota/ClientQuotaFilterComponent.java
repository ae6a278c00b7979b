package dev.odradek.common.quota;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one type of entity.
 *
 * @param match a name, empty for the default entity, or null for any
 */
@SuppressWarnings("NullableOptional") // Apache's API.
public record ClientQuotaFilterComponent(
        String entityType, @Nullable Optional<String> match) {
    /** The protocol's match types. */
    public static final byte BY_NAME = 0;

    public static final byte BY_DEFAULT = 1;
    public static final byte BY_TYPE = 2;

    public static ClientQuotaFilterComponent ofEntity(String entityType, String entityName) {
        return new ClientQuotaFilterComponent(entityType, Optional.of(entityName));
    }

    public static ClientQuotaFilterComponent ofDefaultEntity(String entityType) {
        return new ClientQuotaFilterComponent(entityType, Optional.empty());
    }

    public static ClientQuotaFilterComponent ofEntityType(String entityType) {
        return new ClientQuotaFilterComponent(entityType, null);
    }
}
