package dev.odradek.server.login;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/** The SCRAM credentials in the users' znodes, where they lie beside the quotas. Calls block. */
public record StoredCredentials(ConfigStore store) {
    /** By name, without the users who have none. */
    public Map<String, Map<Scram, ScramCredential>> readAll() {
        Map<String, Map<Scram, ScramCredential>> users = new TreeMap<>();
        store.readAll(ConfigEntity.Type.USER).forEach((entity, values) -> {
            if (entity.type() == ConfigEntity.Type.USER && entity.name() != null) {
                users.put(entity.name(), credentialsIn(entity, values));
            }
        });
        users.values().removeIf(Map::isEmpty);
        return users;
    }

    Map<Scram, ScramCredential> read(String user) {
        ConfigEntity entity = ConfigEntity.user(user);
        return credentialsIn(entity, store.read(entity));
    }

    /** Makes all of the changes, or throws a RefusedException and makes none. */
    public void alter(String user, Map<Scram, ScramCredential> added, Set<Scram> deleted) {
        store.update(ConfigEntity.user(user), values -> {
            for (Scram scram : deleted) {
                if (values.remove(scram.mechanismName()) == null) {
                    throw new RefusedException(
                            ErrorCode.RESOURCE_NOT_FOUND,
                            "This user has no " + scram.mechanismName() + " credential to delete.");
                }
            }
            added.forEach((scram, credential) -> values.put(scram.mechanismName(), credential.format()));
            return values;
        });
    }

    private static Map<Scram, ScramCredential> credentialsIn(ConfigEntity user, Map<String, String> values) {
        Map<Scram, ScramCredential> credentials = new EnumMap<>(Scram.class);
        for (Scram scram : Scram.values()) {
            String text = values.get(scram.mechanismName());
            if (text != null) {
                ScramCredential.parse(text)
                        .ifPresentOrElse(
                                credential -> credentials.put(scram, credential),
                                () -> LoggerFactory.getLogger(StoredCredentials.class)
                                        .warn(
                                                "Ignoring the malformed {} credential of {}",
                                                scram.mechanismName(),
                                                user));
            }
        }
        return credentials;
    }
}
