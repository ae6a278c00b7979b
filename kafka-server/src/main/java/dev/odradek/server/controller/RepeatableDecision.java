package dev.odradek.server.controller;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A decision about partitions that is made again after a commit whose outcome is unknown. If that commit did succeed,
 * the second decision finds nothing to do, and its caller must still hear of a success.
 */
final class RepeatableDecision implements Function<ControllerState, Map<TopicPartition, Outcome>> {
    private final Function<ControllerState, Map<TopicPartition, Outcome>> decision;
    private final ErrorCode nothingToDo;
    private final Set<TopicPartition> doneEarlier = new HashSet<>();

    RepeatableDecision(Function<ControllerState, Map<TopicPartition, Outcome>> decision, ErrorCode nothingToDo) {
        this.decision = decision;
        this.nothingToDo = nothingToDo;
    }

    @Override
    public Map<TopicPartition, Outcome> apply(ControllerState state) {
        Map<TopicPartition, Outcome> outcomes = new LinkedHashMap<>(decision.apply(state));
        for (TopicPartition id : doneEarlier) {
            outcomes.compute(id, (same, again) -> again == null || again.error() == nothingToDo ? Outcome.DONE : again);
        }
        outcomes.forEach((id, outcome) -> {
            if (outcome.equals(Outcome.DONE)) {
                doneEarlier.add(id);
            }
        });
        return outcomes;
    }
}
