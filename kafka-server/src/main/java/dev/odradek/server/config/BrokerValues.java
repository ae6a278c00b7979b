package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A broker's settings at one moment: its own in ZooKeeper, over the cluster's defaults there, over its file. */
final class BrokerValues {
    final Map<String, String> file;
    final Map<String, String> clusterDefaults;
    final Map<String, String> own;
    final Settings inForce;

    private final Map<String, Object> topicDefaults;
    private final Settings plainTopic;

    /** The two maps from ZooKeeper hold only what {@link BrokerOverrideRules} allows. */
    BrokerValues(Map<String, String> file, Map<String, String> clusterDefaults, Map<String, String> own) {
        this.file = Map.copyOf(file);
        this.clusterDefaults = Map.copyOf(clusterDefaults);
        this.own = Map.copyOf(own);
        Map<String, String> merged = new HashMap<>(file);
        merged.putAll(clusterDefaults);
        merged.putAll(own);
        inForce = BrokerKeys.TABLE.parse(merged);
        topicDefaults = inheritedByTopics();
        plainTopic = resolveTopic(Map.of());
    }

    Settings topicSettings(Map<String, String> overrides) {
        return overrides.isEmpty() ? plainTopic : resolveTopic(TopicOverrideRules.usable(overrides));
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
            for (Synonym synonym : BrokerKeys.synonymsOf(topicKey)) {
                if (inForce.isSet(synonym.brokerKey())) {
                    values.putIfAbsent(topicKey.name(), synonym.toTopicValue(inForce.get(synonym.brokerKey())));
                }
            }
        }
        return values;
    }
}
