package dev.odradek.clients.admin;

import java.util.Map;
import java.util.Properties;

/** The older name of {@link Admin}. */
public abstract class AdminClient implements Admin {
    AdminClient() {}

    public static AdminClient create(Properties settings) {
        return new KafkaAdminClient(settings);
    }

    public static AdminClient create(Map<String, Object> settings) {
        return new KafkaAdminClient(settings);
    }
}
