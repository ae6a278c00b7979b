package dev.odradek.server.controller;

import dev.odradek.common.Uuid;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * What a {@link ControllerState} takes from its broker.
 *
 * @param allowsUncleanElection given a topic's overrides; likewise {@code minInSyncReplicas}
 * @param topicIds the only source of randomness
 */
public record ControllerSettings(
        int brokerId,
        String interBrokerListener,
        boolean deletionEnabled,
        Predicate<Map<String, String>> allowsUncleanElection,
        ToIntFunction<Map<String, String>> minInSyncReplicas,
        Supplier<Uuid> topicIds) {}
