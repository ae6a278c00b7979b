package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.slf4j.LoggerFactory;

/** How a group's leader shares out the partitions. All members give up all theirs before each rebalance. */
abstract class Assignor {
    /** The name under which members agree on it, whichever client they use. */
    public abstract String name();

    /**
     * Passes each partition that has a subscriber to {@code give}, with the member that gets it.
     *
     * @param subscriptions the topics of each member, in the order in which members are served
     */
    abstract void assign(
            Map<String, Set<String>> subscriptions,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give);

    /** Those that the settings name. Others are passed over with a warning, as long as one is left. */
    static List<Assignor> configured(ClientSettings settings) {
        List<Assignor> known = List.of(new RangeAssignor(), new RoundRobinAssignor());
        List<String> names = settings.get(ConsumerKeys.ASSIGNMENT_STRATEGY);
        Set<Assignor> chosen = new LinkedHashSet<>();
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            known.stream()
                    .filter(assignor -> assignor.getClass().getName().equals(ClientSettings.ownClassName(name)))
                    .findAny()
                    .ifPresentOrElse(chosen::add, () -> missing.add(name));
        }
        if (chosen.isEmpty()) {
            throw new ConfigException(
                    ConsumerKeys.ASSIGNMENT_STRATEGY.name(),
                    String.join(",", names),
                    "expected " + RangeAssignor.class.getName() + " or " + RoundRobinAssignor.class.getName());
        }
        if (!missing.isEmpty()) {
            LoggerFactory.getLogger(KafkaConsumer.class)
                    .warn(
                            "{} in {} has no effect: this consumer has only the range and round-robin assignors.",
                            missing,
                            ConsumerKeys.ASSIGNMENT_STRATEGY);
        }
        return List.copyOf(chosen);
    }
}
