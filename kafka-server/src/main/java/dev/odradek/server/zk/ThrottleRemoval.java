package dev.odradek.server.zk;

import static dev.odradek.server.config.BrokerKeys.FOLLOWER_REPLICATION_THROTTLED_RATE;
import static dev.odradek.server.config.BrokerKeys.LEADER_REPLICATION_THROTTLED_RATE;
import static dev.odradek.server.config.TopicKeys.FOLLOWER_REPLICATION_THROTTLED_REPLICAS;
import static dev.odradek.server.config.TopicKeys.LEADER_REPLICATION_THROTTLED_REPLICAS;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out, from what ZooKeeper holds, the changes of settings that end the throttles of moves that are over.
 *
 * <p>A tool that prepares another move writes its topics' lists and then the brokers' rates. So the rates are read
 * before the lists that decide on them, and written at the version that was read: either the tool's lists are seen, or
 * its rates come later and win.
 */
final class ThrottleRemoval {
    private static final List<String> LISTS =
            List.of(LEADER_REPLICATION_THROTTLED_REPLICAS.name(), FOLLOWER_REPLICATION_THROTTLED_REPLICAS.name());
    private static final List<String> RATES =
            List.of(LEADER_REPLICATION_THROTTLED_RATE.name(), FOLLOWER_REPLICATION_THROTTLED_RATE.name());
    private static final String ALL_REPLICAS = "*";

    /** An entity's values, and the data version that its node had when it was read. */
    record Values(ConfigEntity entity, Map<String, String> values, int version) {}

    private final Session session;
    private final ZkPaths paths;

    ThrottleRemoval(Session session) {
        this.session = session;
        this.paths = session.paths();
    }

    /** The rates come first: after a failover the entries that are left are the sign that there is work to do. */
    List<Values> changesFor(ZkWrite.EndThrottles write) {
        session.catchUp();
        Map<String, Values> rated = read(brokerIds(), id -> new ConfigEntity(ConfigEntity.Type.BROKER, id, null));
        rated.values().removeIf(broker -> !broker.values.keySet().removeAll(RATES));

        Map<String, Values> topics = read(write.ended().keySet(), ConfigEntity::topic);
        List<Values> trimmed = new ArrayList<>();
        topics.forEach((name, topic) -> {
            if (removeEntries(topic.values, write.ended().getOrDefault(name, Set.of()))) {
                trimmed.add(topic);
            }
        });
        if (trimmed.isEmpty()) {
            return List.of();
        }
        spareNeeded(rated, topics.values());
        spareNeededByOthers(rated, write.stillMoving(), topics.keySet());
        if (!rated.isEmpty()) {
            spareNeededByOthers(rated, session.children(paths.topicConfigs()), topics.keySet());
        }
        return Stream.concat(rated.values().stream(), trimmed.stream()).toList();
    }

    private List<String> brokerIds() {
        return session.children(paths.configs() + "/" + ConfigEntity.Type.BROKER.folder).stream()
                .filter(name -> name.matches("\\d+"))
                .toList();
    }

    private Map<String, Values> read(Collection<String> names, Function<String, ConfigEntity> entityOf) {
        Map<String, Znode> nodes =
                session.read(names.stream().map(entityOf).map(paths::config).toList());
        Map<String, Values> found = new LinkedHashMap<>();
        for (String name : names) {
            ConfigEntity entity = entityOf.apply(name);
            Znode node = nodes.get(paths.config(entity));
            if (node != null) {
                found.put(
                        name,
                        new Values(
                                entity,
                                new HashMap<>(TopicZnodes.decodeConfig(node)),
                                node.stat().getVersion()));
            }
        }
        return found;
    }

    /** Returns whether there were any. */
    private static boolean removeEntries(Map<String, String> overrides, Set<Integer> partitions) {
        Set<String> ended = partitions.stream().map(index -> index + ":").collect(toSet());
        boolean changed = false;
        for (String key : LISTS) {
            List<String> entries = new ArrayList<>(entries(overrides, key).toList());
            if (entries.removeIf(entry -> ended.contains(entry.substring(0, entry.indexOf(':') + 1)))) {
                overrides.compute(key, (same, old) -> entries.isEmpty() ? null : String.join(",", entries));
                changed = true;
            }
        }
        return changed;
    }

    private void spareNeededByOthers(Map<String, Values> rated, Collection<String> topics, Set<String> seen) {
        if (!rated.isEmpty()) {
            List<String> others =
                    topics.stream().filter(name -> !seen.contains(name)).toList();
            spareNeeded(rated, read(others, ConfigEntity::topic).values());
        }
    }

    private static void spareNeeded(Map<String, Values> rated, Collection<Values> topics) {
        topics.stream()
                .flatMap(topic -> LISTS.stream().flatMap(key -> entries(topic.values, key)))
                .forEach(entry -> {
                    if (entry.equals(ALL_REPLICAS)) {
                        rated.clear();
                    } else {
                        rated.remove(entry.substring(entry.indexOf(':') + 1));
                    }
                });
    }

    /** Each is {@code PARTITION:BROKER}, or {@code *}. */
    private static Stream<String> entries(Map<String, String> overrides, String key) {
        return Stream.of(overrides.getOrDefault(key, "").split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty());
    }
}
