package dev.odradek.tools.configs;

import dev.odradek.server.config.OverrideRules;
import dev.odradek.server.config.PasswordKeys;
import dev.odradek.server.config.StoredPasswords;
import dev.odradek.server.login.StoredCredentials;
import dev.odradek.server.quota.StoredQuotas;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.tools.configs.Selection.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What is stored in ZooKeeper, under the rules that a broker applies. No broker has to be running. */
public record ZooKeeperConfigs(ConfigStore store) implements ConfigAccess {
    @Override
    public List<Description> describe(Selection selection) {
        requireTopic(selection);
        List<ConfigEntity> entities = selection.isOneEntity()
                ? List.of(storedAs(selection))
                : store.list(typeOf(selection)).stream()
                        .filter(entity -> selection.contains(selectionOf(entity)))
                        .toList();
        List<Description> descriptions = new ArrayList<>();
        store.read(entities).forEach((stored, values) -> {
            // A user who has a node only as the parent of its clients is not worth a line.
            if (!values.isEmpty() || selection.isOneEntity() || !selection.hasQuotas()) {
                Selection entity = selectionOf(stored);
                Map<String, String> sorted = new TreeMap<>(values);
                sorted.replaceAll(CredentialChange::shown);
                String line = "Configs for " + label(entity) + " are "
                        + sorted.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
                descriptions.add(Description.ofValues(entity, line, sorted));
            }
        });
        descriptions.sort(Comparator.comparing(Description::entity, Selection.BY_NAME));
        return descriptions;
    }

    @Override
    public String alter(Selection entity, Alteration alteration) {
        requireTopic(entity);
        ConfigEntity stored = storedAs(entity);
        alteration.requireDeletedAmong(store.read(stored).keySet());
        Optional<CredentialChange> credentials = CredentialChange.in(entity, alteration);
        if (credentials.isPresent()) {
            // The quotas come first, since only they can still be refused.
            credentials.get().rest().ifPresent(quotas -> alter(entity, quotas));
            credentials.get().storeIn(new StoredCredentials(store));
        } else if (entity.hasQuotas()) {
            new StoredQuotas(store).alter(AdminQuotas.quotaAlteration(entity, alteration), false);
        } else if (stored.type() == ConfigEntity.Type.TOPIC) {
            store.update(stored, values -> OverrideRules.TOPIC.replace(values, alteration.appliedTo(values)));
        } else {
            alterBroker(stored, alteration);
        }
        return "Completed updating config for entity: " + label(entity) + ".";
    }

    /** As in Kafka, the password.encoder keys among the additions say how to encode the others, and are not stored. */
    private void alterBroker(ConfigEntity broker, Alteration alteration) {
        OverrideRules rules = broker.name() == null ? OverrideRules.ALL_BROKERS : OverrideRules.BROKER;
        StoredPasswords passwords = new StoredPasswords(PasswordKeys.TABLE.parse(alteration.added()));
        store.update(broker, values -> {
            Map<String, String> wanted = alteration.appliedTo(values);
            wanted.keySet().removeAll(PasswordKeys.TABLE.names());
            return passwords.renew(passwords.encodeNew(values, rules.replace(values, wanted)));
        });
    }

    private void requireTopic(Selection selection) {
        String name = selection.first().name();
        if (selection.first().type() == EntityType.TOPIC && name != null) {
            List<String> existing = store.topics();
            if (!existing.contains(name)) {
                throw AdminConfigs.noSuchTopic(name, existing);
            }
        }
    }

    private static ConfigEntity.Type typeOf(Selection selection) {
        return selection.parts().size() == 2
                ? ConfigEntity.Type.USER_CLIENT
                : ConfigEntity.Type.valueOf(selection.first().type().name());
    }

    private static ConfigEntity storedAs(Selection entity) {
        List<Part> parts = entity.userFirst();
        return new ConfigEntity(
                typeOf(entity),
                parts.get(0).name(),
                parts.size() == 2 ? parts.get(1).name() : null);
    }

    private static Selection selectionOf(ConfigEntity stored) {
        return stored.type() == ConfigEntity.Type.USER_CLIENT
                ? new Selection(
                        List.of(Part.of(EntityType.USER, stored.name()), Part.of(EntityType.CLIENT, stored.clientId())))
                : Selection.of(EntityType.valueOf(stored.type().name()), stored.name());
    }

    private static String label(Selection entity) {
        return entity.userFirst().stream()
                .map(part -> part.name() == null
                        ? "default " + part.type().zooKeeperLabel
                        : part.type().zooKeeperLabel + " '" + part.name() + "'")
                .collect(Collectors.joining(", "));
    }
}
