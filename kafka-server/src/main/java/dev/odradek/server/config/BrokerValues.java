package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A broker's settings at one moment: its own in ZooKeeper, over the cluster's defaults there, over its file. */
final class BrokerValues {
    /** A node in ZooKeeper, and the part of it that counts. Only in {@code stored} are passwords encoded. */
    record Layer(Map<String, String> stored, Map<String, String> usable) {
        static final Layer EMPTY = new Layer(Map.of(), Map.of());

        static Layer ofClusterDefaults(Map<String, String> stored) {
            return new Layer(Map.copyOf(stored), OverrideRules.ALL_BROKERS.usable(stored));
        }

        static Layer ofBroker(Map<String, String> stored, StoredPasswords passwords, StartOverrides atStart) {
            Map<String, String> live = new HashMap<>(stored);
            live.keySet().removeIf(StartOverrides::covers);
            Map<String, String> usable = new HashMap<>(passwords.decodeAll(OverrideRules.BROKER.usable(live)));
            usable.putAll(atStart.decoded());
            return new Layer(Map.copyOf(stored), usable);
        }

        /** What counts, without the passwords. */
        @Override
        public String toString() {
            Map<String, String> shown = new TreeMap<>(usable);
            shown.replaceAll((name, value) -> StoredPasswords.isPassword(name) ? "[hidden]" : value);
            return shown.toString();
        }
    }

    final Map<String, String> file;
    final Layer clusterDefaults;
    final Layer own;
    final Settings inForce;

    private final Map<String, String> merged;
    private final Map<String, ListenerValues> listeners = new ConcurrentHashMap<>();
    private final Map<String, Object> topicDefaults;
    private final Settings plainTopic;

    BrokerValues(Map<String, String> file, Layer clusterDefaults, Layer own) {
        this.file = Map.copyOf(file);
        this.clusterDefaults = clusterDefaults;
        this.own = own;
        merged = new HashMap<>(file);
        merged.putAll(clusterDefaults.usable);
        merged.putAll(own.usable);
        inForce = BrokerKeys.TABLE.parse(merged);
        topicDefaults = inheritedByTopics();
        plainTopic = resolveTopic(Map.of());
    }

    ListenerValues ofListener(String listener) {
        return listeners.computeIfAbsent(listener, name -> ListenerValues.of(name, merged));
    }

    Settings topicSettings(Map<String, String> overrides) {
        return overrides.isEmpty() ? plainTopic : resolveTopic(OverrideRules.TOPIC.usable(overrides));
    }

    /** What a topic without overrides has for this key. */
    Object topicDefault(Setting<?> topicKey) {
        return topicDefaults.getOrDefault(
                topicKey.name(), topicKey.defaultValue().orElseThrow());
    }

    boolean givesTopicsTheSameAs(BrokerValues other) {
        return topicDefaults.equals(other.topicDefaults);
    }

    private Settings resolveTopic(Map<String, String> overrides) {
        Map<String, Object> values = new HashMap<>(topicDefaults);
        values.putAll(overrides);
        Settings topic = TopicKeys.TABLE.parse(values);
        for (Setting<Long> limit :
                List.of(TopicKeys.MESSAGE_TIMESTAMP_BEFORE_MAX_MS, TopicKeys.MESSAGE_TIMESTAMP_AFTER_MAX_MS)) {
            if (topic.get(limit) == Long.MAX_VALUE) {
                values.put(limit.name(), topic.get(TopicKeys.MESSAGE_TIMESTAMP_DIFFERENCE_MAX_MS));
            }
        }
        return TopicKeys.TABLE.parse(values);
    }

    private Map<String, Object> inheritedByTopics() {
        Map<String, Object> values = new HashMap<>();
        for (Setting<?> topicKey : TopicKeys.TABLE.all()) {
            for (Synonym synonym : TopicDefaults.synonymsOf(topicKey)) {
                if (inForce.isSet(synonym.brokerKey())) {
                    values.putIfAbsent(topicKey.name(), synonym.toTopicValue(inForce.get(synonym.brokerKey())));
                }
            }
        }
        return values;
    }
}
