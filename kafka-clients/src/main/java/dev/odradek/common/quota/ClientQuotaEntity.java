package dev.odradek.common.quota;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whom a quota is for: a name for each type of entity, where null stands for the default. */
public record ClientQuotaEntity(Map<String, @Nullable String> entries) {
    public static final String USER = "user";
    public static final String CLIENT_ID = "client-id";
    public static final String IP = "ip";

    public static boolean isValidEntityType(String type) {
        return type.equals(USER) || type.equals(CLIENT_ID) || type.equals(IP);
    }
}
