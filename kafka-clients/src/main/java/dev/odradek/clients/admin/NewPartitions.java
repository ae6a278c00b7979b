package dev.odradek.clients.admin;

import dev.odradek.protocol.message.CreatePartitionsRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a topic is to grow.
 *
 * @param assignments the brokers of each added partition, or null to let the controller choose
 */
public record NewPartitions(int totalCount, @Nullable List<List<Integer>> assignments) {
    public static NewPartitions increaseTo(int totalCount) {
        return new NewPartitions(totalCount, null);
    }

    public static NewPartitions increaseTo(int totalCount, @Nullable List<List<Integer>> newAssignments) {
        return new NewPartitions(totalCount, newAssignments);
    }

    CreatePartitionsRequest.Topic toRequest(String topic) {
        return new CreatePartitionsRequest.Topic()
                .name(topic)
                .count(totalCount)
                .assignments(
                        assignments == null
                                ? null
                                : assignments.stream()
                                        .map(brokers -> new CreatePartitionsRequest.Assignment().brokerIds(brokers))
                                        .toList());
    }
}
