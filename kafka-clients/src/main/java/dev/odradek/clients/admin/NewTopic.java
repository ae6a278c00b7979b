package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.protocol.message.CreateTopicsRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A topic to create, with either its numbers of partitions and replicas or the place of each replica. */
public final class NewTopic {
    private static final int NOT_GIVEN = -1;

    private final String name;
    private final int numPartitions;
    private final short replicationFactor;
    private final @Nullable Map<Integer, List<Integer>> replicasAssignments;
    private @Nullable Map<String, String> configs;

    public NewTopic(String name, int numPartitions, short replicationFactor) {
        this(name, numPartitions, replicationFactor, null);
    }

    /** The broker's default applies to what is empty. */
    public NewTopic(String name, Optional<Integer> numPartitions, Optional<Short> replicationFactor) {
        this(name, numPartitions.orElse(NOT_GIVEN), replicationFactor.orElse((short) NOT_GIVEN));
    }

    /** Takes the brokers of each partition, its preferred leader first. */
    public NewTopic(String name, Map<Integer, List<Integer>> replicasAssignments) {
        this(name, NOT_GIVEN, (short) NOT_GIVEN, Collections.unmodifiableMap(new TreeMap<>(replicasAssignments)));
    }

    private NewTopic(
            String name,
            int numPartitions,
            short replicationFactor,
            @Nullable Map<Integer, List<Integer>> replicasAssignments) {
        this.name = requireNonNull(name, "a topic needs a name");
        this.numPartitions = numPartitions;
        this.replicationFactor = replicationFactor;
        this.replicasAssignments = replicasAssignments;
    }

    public String name() {
        return name;
    }

    public int numPartitions() {
        return numPartitions;
    }

    public short replicationFactor() {
        return replicationFactor;
    }

    public @Nullable Map<Integer, List<Integer>> replicasAssignments() {
        return replicasAssignments;
    }

    public NewTopic configs(Map<String, String> configs) {
        this.configs = configs;
        return this;
    }

    public @Nullable Map<String, String> configs() {
        return configs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NewTopic that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return "(name=%s, numPartitions=%s, replicationFactor=%s, replicasAssignments=%s, configs=%s)"
                .formatted(parts().toArray());
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(name, numPartitions, replicationFactor, replicasAssignments, configs);
    }

    CreateTopicsRequest.Topic toRequest() {
        List<CreateTopicsRequest.Assignment> assignments = new ArrayList<>();
        if (replicasAssignments != null) {
            replicasAssignments.forEach((partition, brokers) -> assignments.add(new CreateTopicsRequest.Assignment()
                    .partitionIndex(partition)
                    .brokerIds(List.copyOf(brokers))));
        }
        List<CreateTopicsRequest.Config> settings = new ArrayList<>();
        if (configs != null) {
            configs.forEach((key, value) ->
                    settings.add(new CreateTopicsRequest.Config().name(key).value(value)));
        }
        return new CreateTopicsRequest.Topic()
                .name(name)
                .numPartitions(numPartitions)
                .replicationFactor(replicationFactor)
                .assignments(assignments)
                .configs(settings);
    }
}
