package dev.odradek.server.controller;

import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.server.zk.AdminOrders;
import dev.odradek.server.zk.ZkWrite;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Obeys the orders that tools leave under {@code /admin}. Their removal is the only answer that those tools get. */
final class ZnodeOrders {
    private static final Logger LOG = LoggerFactory.getLogger(ZnodeOrders.class);

    private final Topics topics;
    private final Moves moves;
    private final TopicPlanner planner;
    private final RequestedElections elections;
    private final Outbox outbox;

    /** What the order to move holds, or null if there is none. */
    private AdminOrders.@Nullable Reassignment stored;

    ZnodeOrders(Topics topics, Moves moves, TopicPlanner planner, RequestedElections elections, Outbox outbox) {
        this.topics = topics;
        this.moves = moves;
        this.planner = planner;
        this.elections = elections;
        this.outbox = outbox;
    }

    /** A move that is taken out of the order goes on, as its topic's znode has it. */
    void obey(AdminOrders.Pending orders) {
        stored = orders.reassignment();
        if (stored != null) {
            Map<TopicPartition, Optional<List<Integer>>> targets = new LinkedHashMap<>();
            stored.targets().forEach((id, target) -> targets.put(id, Optional.of(target)));
            report("move", moves.alter(targets, planner::isKnownBroker));
        }
        AdminOrders.Election election = orders.election();
        if (election != null) {
            report("elect the preferred leader of", elections.elect(ElectionType.PREFERRED, election.partitions()));
            outbox.write(new ZkWrite.RemoveElectionOrder(election.version()));
        }
    }

    private static void report(String action, Map<TopicPartition, Outcome> outcomes) {
        outcomes.forEach((id, outcome) -> {
            if (outcome.error() != ErrorCode.NONE && outcome.error() != ErrorCode.ELECTION_NOT_NEEDED) {
                LOG.warn("Dropping the order under /admin to {} {}: {}", action, id, outcome.message());
            }
        });
    }

    /** Takes out what was finished, refused, cancelled or replaced, so that a successor does not start it again. */
    void strikeOffEnded() {
        if (stored == null) {
            return;
        }
        Map<TopicPartition, List<Integer>> open = new LinkedHashMap<>(stored.targets());
        open.entrySet().removeIf(order -> !isUnderWay(order.getKey(), order.getValue()));
        if (open.isEmpty() || open.size() < stored.targets().size()) {
            outbox.write(new ZkWrite.TrimReassignmentOrder(open, stored.version()));
            stored = open.isEmpty() ? null : new AdminOrders.Reassignment(open, stored.version() + 1);
        }
    }

    private boolean isUnderWay(TopicPartition id, List<Integer> target) {
        Partition partition = topics.find(id);
        return partition != null
                && topics.census.moving.contains(partition)
                && partition.placement.target().equals(target);
    }
}
