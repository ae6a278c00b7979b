package dev.odradek.server.login;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A copy of the users' credentials that follows ZooKeeper, so that no login waits for it. Thread-safe. */
final class ScramUsers implements ScramAccounts {
    private final Map<String, Map<Scram, ScramCredential>> byName = new ConcurrentHashMap<>();

    /** Empty from a change until the next login, so that a run of changes is not counted over and over. */
    private final Map<Scram, Integer> usualIterations = new EnumMap<>(Scram.class);

    private ScramUsers() {}

    /** Returns once all are loaded. */
    static ScramUsers follow(ConfigStore store) {
        ScramUsers users = new ScramUsers();
        StoredCredentials stored = new StoredCredentials(store);
        // Each read is put in force before the next begins, so an older one never overwrites a newer.
        Object reading = new Object();
        store.watch(entity -> {
            if (entity.type() == ConfigEntity.Type.USER && entity.name() != null) {
                synchronized (reading) {
                    users.set(entity.name(), stored.read(entity.name()));
                }
            }
        });
        synchronized (reading) {
            stored.readAll().forEach(users::set);
        }
        return users;
    }

    private synchronized void set(String name, Map<Scram, ScramCredential> credentials) {
        byName.compute(name, (same, old) -> credentials.isEmpty() ? null : credentials);
        usualIterations.clear();
    }

    @Override
    public Optional<Account> find(Scram scram, String name) {
        Identity identity = new Identity(KafkaPrincipal.user(name), Identity.Proof.SASL);
        return Optional.ofNullable(byName.getOrDefault(name, Map.of()).get(scram))
                .map(credential -> new Account(credential, identity, Long.MAX_VALUE));
    }

    /** The count that most users have. */
    synchronized int usualIterations(Scram scram) {
        return usualIterations.computeIfAbsent(scram, this::countIterations);
    }

    private int countIterations(Scram scram) {
        // Sorted, so that every broker settles a tie alike.
        Map<Integer, Integer> users = new TreeMap<>();
        for (Map<Scram, ScramCredential> credentials : byName.values()) {
            ScramCredential credential = credentials.get(scram);
            if (credential != null) {
                users.merge(credential.iterations(), 1, Integer::sum);
            }
        }
        return users.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Scram.MIN_ITERATIONS);
    }
}
