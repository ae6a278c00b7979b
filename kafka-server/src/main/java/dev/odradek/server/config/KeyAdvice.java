package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.Spelling;

/** What to tell someone who tries to override a key that cannot be. */
final class KeyAdvice {
    private KeyAdvice() {}

    static String forTopic(String name) {
        return "Unknown topic config name: " + name + "." + meantForTopic(name);
    }

    static String forBroker(String name) {
        if (ListenerKeys.findLive(name).isPresent()) {
            return name + " belongs to one broker. Set it with --broker ID.";
        }
        String prefixed = ListenerKeys.prefixOf("NAME") + name;
        if (ListenerKeys.findLive(prefixed).isPresent()
                && BrokerKeys.TABLE.find(name).isPresent()) {
            return name + " changes only for one listener of one broker. Set " + prefixed + " with --broker ID.";
        }
        Setting<?> declared =
                BrokerKeys.TABLE.find(name).or(() -> ListenerKeys.find(name)).orElse(null);
        if (declared != null) {
            Setting<?> strongest = TopicDefaults.rivalsOf(declared).get(0);
            return name + " cannot change while a broker runs. "
                    + (strongest.isLive()
                            ? "Set " + strongest + ", which wins over it."
                            : "Set it in server.properties and restart the broker.");
        }
        if (IdleKeys.isKafkaKey(name)) {
            return name + " is a Kafka setting that Odradek does not use. Leave it out.";
        }
        return "Unknown broker config name: " + name + "." + IdleKeys.suggestion(name);
    }

    private static String meantForTopic(String name) {
        if (name.equals("replication.factor")) {
            return " Use --replication-factor when the topic is created, or kafka-reassign-partitions.sh.";
        }
        if (name.equals("partitions") || name.equals(BrokerKeys.NUM_PARTITIONS.name())) {
            return " Use --partitions.";
        }
        for (Setting<?> topicKey : TopicKeys.TABLE.all()) {
            for (Synonym synonym : TopicDefaults.synonymsOf(topicKey)) {
                if (synonym.brokerKey().name().equals(name)) {
                    return " That is the broker's key; a topic takes " + topicKey + ".";
                }
            }
        }
        return Spelling.suggestion(name, TopicKeys.TABLE.names());
    }
}
