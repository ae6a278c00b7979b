package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.RebalanceProtocol;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.Cluster;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigException;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The assignors that a consumer offers its group, the preferred one first. */
final class Assignors {
    private final Map<String, ConsumerPartitionAssignor> byName = new LinkedHashMap<>();
    private final Optional<String> rack;
    private final boolean cooperative;

    Assignors(ClientSettings settings) {
        rack = settings.find(ConsumerKeys.CLIENT_RACK).filter(name -> !name.isEmpty());
        Set<RebalanceProtocol> common = EnumSet.allOf(RebalanceProtocol.class);
        for (ConsumerPartitionAssignor assignor :
                settings.instantiateAll(ConsumerKeys.ASSIGNMENT_STRATEGY, ConsumerPartitionAssignor.class)) {
            if (byName.put(assignor.name(), assignor) != null) {
                throw refusal(settings, "two of these assignors are called '" + assignor.name() + "'");
            }
            common.retainAll(assignor.supportedProtocols());
        }
        if (byName.isEmpty()) {
            throw refusal(settings, "expected at least one assignor, such as " + RangeAssignor.class.getName());
        }
        if (common.isEmpty()) {
            throw refusal(settings, "these assignors have no rebalance protocol in common");
        }
        cooperative = common.contains(RebalanceProtocol.COOPERATIVE);
    }

    private static ConfigException refusal(ClientSettings settings, String problem) {
        return new ConfigException(
                ConsumerKeys.ASSIGNMENT_STRATEGY.name(), settings.get(ConsumerKeys.ASSIGNMENT_STRATEGY), problem);
    }

    boolean areCooperative() {
        return cooperative;
    }

    /** By the assignor's name. */
    Map<String, ConsumerProtocolSubscription> offers(Set<String> topics, Set<TopicPartition> owned, int generationId) {
        Map<String, ConsumerProtocolSubscription> offers = new LinkedHashMap<>();
        // Sorted, since a coordinator takes other bytes for another subscription.
        List<String> names = topics.stream().sorted().toList();
        byName.forEach((name, assignor) -> offers.put(
                name,
                ConsumerProtocol.toMessage(new Subscription(
                        names, assignor.subscriptionUserData(topics), List.copyOf(owned), generationId, rack))));
        return offers;
    }

    ConsumerPartitionAssignor named(@Nullable String name) {
        ConsumerPartitionAssignor assignor = byName.get(name);
        if (assignor == null) {
            throw new KafkaException("The group chose an assignor that was not offered: " + name);
        }
        return assignor;
    }

    Map<String, Assignment> assign(@Nullable String name, Cluster cluster, Map<String, Subscription> members) {
        Map<String, Assignment> shares =
                named(name).assign(cluster, new GroupSubscription(members)).groupAssignment();
        if (cooperative) {
            Set<TopicPartition> owned = new HashSet<>();
            members.values().forEach(member -> owned.addAll(member.ownedPartitions()));
            members.forEach((id, member) -> {
                Set<TopicPartition> taken = new HashSet<>(
                        shares.getOrDefault(id, ConsumerProtocol.NO_SHARE).partitions());
                member.ownedPartitions().forEach(taken::remove);
                taken.retainAll(owned);
                if (!taken.isEmpty()) {
                    throw new KafkaException("The cooperative assignor '" + name + "' gave " + taken + " to " + id
                            + " while another member owns them. It must leave them out for one rebalance first");
                }
            });
        }
        return shares;
    }
}
