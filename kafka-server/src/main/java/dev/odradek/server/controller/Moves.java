package dev.odradek.server.controller;

import static dev.odradek.protocol.ErrorCode.INVALID_REPLICA_ASSIGNMENT;
import static dev.odradek.server.controller.Placement.minus;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves partitions between brokers. A replica leaves the ISR for a move only once the whole target is in sync, or, if
 * it is a leftover, once the others can lead and make up the minimum ISR without it. A replica that is left
 * as the only one in sync leads alone, with the others eligible, until it has synced its log and released them.
 */
final class Moves {
    private static final Logger LOG = LoggerFactory.getLogger(Moves.class);
    private static final Outcome TOO_LARGE = new Outcome(
            INVALID_REPLICA_ASSIGNMENT,
            "With these moves the topic's assignment would exceed the 1 MB that ZooKeeper takes at once. "
                    + "Move fewer of its partitions at a time.");

    private final ControllerSettings settings;
    private final LiveBrokers brokers;
    private final Topics topics;
    private final Elections elections;
    private final Outbox outbox;

    Moves(ControllerSettings settings, LiveBrokers brokers, Topics topics, Elections elections, Outbox outbox) {
        this.settings = settings;
        this.brokers = brokers;
        this.topics = topics;
        this.elections = elections;
        this.outbox = outbox;
    }

    /**
     * An empty target cancels a move.
     *
     * @param mayAdd which brokers may be given a replica
     */
    Map<TopicPartition, Outcome> alter(Map<TopicPartition, Optional<List<Integer>>> targets, IntPredicate mayAdd) {
        Map<TopicPartition, Outcome> outcomes = new LinkedHashMap<>();
        Map<Topic, Map<Partition, Placement>> plans = new LinkedHashMap<>();
        targets.forEach((id, target) -> outcomes.put(id, Outcome.of(() -> {
            Partition partition = movable(id);
            Placement planned = plan(partition, target, mayAdd);
            plans.computeIfAbsent(partition.topic, topic -> new LinkedHashMap<>())
                    .put(partition, planned);
        })));
        List<Partition> moved = new ArrayList<>();
        plans.forEach((topic, planned) -> {
            if (topic.assignmentWith(planned).fitsInZooKeeper(Map.of())) {
                planned.forEach(this::carryOut);
                moved.addAll(planned.keySet());
            } else {
                planned.keySet().forEach(partition -> outcomes.put(partition.id, TOO_LARGE));
            }
        });
        // An added replica may be able to lead where nobody does, and must be stored as a replica before that.
        moved.retainAll(topics.census.leaderless);
        if (!moved.isEmpty()) {
            outbox.writeAssignments();
            moved.forEach(elections::review);
        }
        return outcomes;
    }

    private Partition movable(TopicPartition id) {
        Partition partition = topics.partition(id);
        if (partition.topic.deleting) {
            throw new RefusedException(
                    ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "Topic '" + id.topic() + "' is being deleted.");
        }
        if (partition.unreadable) {
            throw new RefusedException(
                    ErrorCode.UNKNOWN_SERVER_ERROR, "The state znode of " + id + " is malformed. Repair it first.");
        }
        return partition;
    }

    private Placement plan(Partition partition, Optional<List<Integer>> target, IntPredicate mayAdd) {
        Placement current = partition.placement;
        if (target.isEmpty() && !current.isMoving()) {
            throw new RefusedException(
                    ErrorCode.NO_REASSIGNMENT_IN_PROGRESS, "Partition " + partition.id + " is not being moved.");
        }
        target.ifPresent(replicas -> check(replicas, current, mayAdd));
        Placement planned = current.towards(target.orElseGet(current::origin));
        return furthest(partition, planned, successors(partition, planned));
    }

    private static void check(List<Integer> target, Placement current, IntPredicate mayAdd) {
        if (target.isEmpty()) {
            throw new RefusedException(INVALID_REPLICA_ASSIGNMENT, "A partition needs at least one replica.");
        }
        if (Set.copyOf(target).size() < target.size()) {
            throw TopicPlanner.badReplicas(target, "name a broker twice");
        }
        for (int broker : minus(target, current.replicas())) {
            if (!mayAdd.test(broker)) {
                throw TopicPlanner.badReplicas(target, "add broker " + broker + ", which is not running");
            }
        }
    }

    /** A predecessor may have stored a move without raising the leader epoch, and then its leader does not know. */
    void resume() {
        List.copyOf(topics.census.moving).forEach(elections::renew);
    }

    /** Takes every move as far as its partition's ISR allows. */
    void advance() {
        for (Partition partition : List.copyOf(topics.census.moving)) {
            List<Integer> successors = successors(partition, partition.placement);
            carryOut(partition, furthest(partition, partition.placement, successors));
            if (partition.placement.isMoving() && awaitsSync(partition, successors) && !partition.isLedAlone()) {
                elections.electAlone(partition, successors.get(0));
            }
        }
    }

    private Placement furthest(Partition partition, Placement placement, List<Integer> successors) {
        if (partition.unreadable) {
            return placement;
        }
        List<Integer> target = placement.target();
        if (canTakeOver(partition, target) && !awaitsSync(partition, target)) {
            return placement.arrived();
        }
        List<Integer> leftovers = placement.leftovers();
        if (leftovers.isEmpty()) {
            return placement;
        }
        boolean replaced = canLead(partition, successors) && !awaitsSync(partition, successors);
        return placement.retiring(replaced ? leftovers : minus(leftovers, partition.candidates()));
    }

    /**
     * The members of the ISR that can carry the partition once the move has dropped the others, or none. One is enough
     * only if that ends the move, as a cancel does while another former replica is down.
     */
    private List<Integer> successors(Partition partition, Placement placement) {
        if (partition.unreadable || canTakeOver(partition, placement.target())) {
            return placement.target();
        }
        List<Integer> leftovers = placement.leftovers();
        if (leftovers.isEmpty()) {
            return List.of();
        }
        List<Integer> others = minus(partition.state.isr(), leftovers);
        int least = Math.max(
                placement.retiring(leftovers).isMoving() ? Elections.LEAST_SAFE_ISR : 1,
                settings.minInSyncReplicas().applyAsInt(partition.topic.overrides));
        return others.size() < least ? List.of() : others;
    }

    private boolean canTakeOver(Partition partition, List<Integer> target) {
        return !partition.unreadable && partition.state.isr().containsAll(target) && canLead(partition, target);
    }

    /** Apache's brokers never say that they have synced, so they are not waited for. */
    private boolean awaitsSync(Partition partition, List<Integer> target) {
        return target.size() == 1
                && canTakeOver(partition, target)
                && brokers.wasOdradek(target.get(0))
                && !partition.candidates().equals(target);
    }

    private boolean canLead(Partition partition, List<Integer> inSync) {
        int leader = partition.state.leader();
        return leader != LeaderAndIsr.NO_LEADER
                && inSync.stream().anyMatch(id -> id == leader || brokers.canServe(id, partition));
    }

    private void carryOut(Partition partition, Placement placement) {
        if (!placement.equals(partition.placement)) {
            LOG.debug("{} goes from {} to {}", partition.id, partition.placement, placement);
            topics.place(partition, placement);
            elections.renew(partition);
            partition.placedInLeaderEpoch = partition.state.leaderEpoch();
            outbox.placementChanged(partition);
        }
        // Also a move that had nothing to do ends, since its tool may have throttled it.
        if (!placement.isMoving()) {
            outbox.moveEnded(partition);
        }
    }

    /** An answer to an order from before the latest placement says nothing of a copy that was made since. */
    void onCopyDeleted(Partition partition, int brokerId, int orderedInLeaderEpoch) {
        if (partition.placement.retired().contains(brokerId) && orderedInLeaderEpoch >= partition.placedInLeaderEpoch) {
            topics.place(partition, partition.placement.withCopyGoneFrom(brokerId));
            outbox.assignmentChanged(partition.topic);
        }
    }
}
