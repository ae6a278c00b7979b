package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.ALTER_CONFIGS;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.auth.Access;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.ConfigEdit;
import dev.odradek.server.config.LoggerLevels;
import dev.odradek.server.config.OverrideRules;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out AlterConfigs and IncrementalAlterConfigs. Each resource changes whole or not at all. It blocks. */
record ConfigChanges(BrokerConfig config, int brokerId, ConfigStore store) {
    static final int SET = 0;

    private static final Logger LOG = LoggerFactory.getLogger(ConfigChanges.class);

    /** An edit as it came, unchecked. */
    record Entry(String name, int operation, @Nullable String value) {}

    /** @param replacesAll whether the keys that are not named are removed */
    record Change(int type, String name, List<Entry> entries, boolean replacesAll) {
        ConfigResource resource() {
            return ConfigResources.of(type, name);
        }
    }

    record Outcome(Change change, ErrorCode error, @Nullable String message) {}

    List<Outcome> make(List<Change> changes, boolean validateOnly, Access access) {
        Map<ConfigResource, Integer> mentions = new HashMap<>();
        changes.forEach(change -> mentions.merge(change.resource(), 1, Integer::sum));
        List<Outcome> outcomes = new ArrayList<>();
        try {
            for (Change change : changes) {
                outcomes.add(
                        mentions.getOrDefault(change.resource(), 0) > 1
                                ? new Outcome(change, ErrorCode.INVALID_REQUEST, "The resource is named twice.")
                                : attempt(change, validateOnly, access));
            }
        } catch (ZkException e) {
            // Each of the rest would wait for ZooKeeper as long again.
            RefusedException refusal = e.asRefusal();
            changes.subList(outcomes.size(), changes.size())
                    .forEach(change -> outcomes.add(new Outcome(change, refusal.error(), refusal.explanation())));
        }
        return outcomes;
    }

    private Outcome attempt(Change change, boolean validateOnly, Access access) {
        ConfigResource resource = change.resource();
        try {
            ConfigResources.check(resource, brokerId, access, ALTER_CONFIGS);
            List<ConfigEdit> edits = editsOf(change.entries);
            if (resource.type() != ConfigResource.Type.BROKER_LOGGER) {
                store(resource, edits, change.replacesAll, validateOnly);
            } else if (change.replacesAll) {
                throw invalid("Loggers are changed with IncrementalAlterConfigs.");
            } else {
                LoggerLevels.edit(edits, validateOnly);
            }
            return new Outcome(change, ErrorCode.NONE, null);
        } catch (ConfigException e) {
            ErrorCode asKafka = resource.type() == ConfigResource.Type.BROKER
                    ? ErrorCode.INVALID_REQUEST
                    : ErrorCode.INVALID_CONFIG;
            return new Outcome(change, asKafka, e.getMessage());
        } catch (RefusedException e) {
            return new Outcome(change, e.error(), e.explanation());
        }
    }

    private void store(ConfigResource resource, List<ConfigEdit> edits, boolean replacesAll, boolean validateOnly) {
        boolean topic = resource.type() == ConfigResource.Type.TOPIC;
        OverrideRules rules =
                topic ? OverrideRules.TOPIC : resource.isDefault() ? OverrideRules.ALL_BROKERS : OverrideRules.BROKER;
        ConfigEntity entity = topic
                ? ConfigEntity.topic(resource.name())
                : resource.isDefault() ? ConfigEntity.brokerDefaults() : ConfigEntity.broker(brokerId);
        Map<String, String> named = new TreeMap<>();
        edits.stream()
                .filter(edit -> edit.operation() == ConfigEdit.Operation.SET)
                .forEach(edit -> named.put(edit.name(), edit.value()));
        UnaryOperator<Map<String, String>> change = stored -> config.passwords()
                .encodeNew(
                        stored,
                        replacesAll
                                ? rules.replace(stored, named)
                                : rules.edit(stored, edits, key -> config.inherited(resource, key)));
        if (!topic && !resource.isDefault()) {
            store.tryOut(entity, stored -> {
                config.checkProposal(
                        change.apply(stored),
                        edits.stream().map(ConfigEdit::name).toList());
                return stored;
            });
        }
        if (validateOnly) {
            store.tryOut(entity, change);
            return;
        }
        store.update(entity, change);
        LOG.info("Altered {} of {}", edits.stream().map(ConfigEdit::name).toList(), entity);
        rules.noEffectWarnings(named).forEach(warning -> LOG.warn("In {}, {}", entity, warning));
    }

    private static List<ConfigEdit> editsOf(List<Entry> entries) {
        Set<String> names = new HashSet<>();
        List<ConfigEdit> edits = new ArrayList<>();
        ConfigEdit.Operation[] operations = ConfigEdit.Operation.values();
        for (Entry entry : entries) {
            if (!names.add(entry.name)) {
                throw invalid(entry.name + " is named twice.");
            }
            if (entry.operation < 0 || entry.operation >= operations.length) {
                throw invalid("There is no operation " + entry.operation + ".");
            }
            ConfigEdit.Operation operation = operations[entry.operation];
            if (entry.value == null && operation != ConfigEdit.Operation.DELETE) {
                throw invalid(entry.name + " needs a value.");
            }
            edits.add(new ConfigEdit(entry.name, operation, entry.value == null ? "" : entry.value));
        }
        return edits;
    }

    private static RefusedException invalid(String problem) {
        return new RefusedException(ErrorCode.INVALID_REQUEST, problem);
    }
}
