package dev.odradek.tools.balance;

import dev.odradek.tools.balance.Draft.Broker;
import dev.odradek.tools.balance.Draft.Partition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Moves replicas from the fullest broker to the emptiest that can take one, until no move that the racks allow would
 * narrow a gap of two or more.
 *
 * <p>Without racks the fuller of two brokers always has a partition that the other lacks. So the counts end within one
 * of each other, no broker both gives and takes, and no plan that levels them has fewer moves. With racks, a broker
 * both gives and takes only where they forbid the direct move.
 */
final class ReplicaLevelling {
    private static final Comparator<Broker> BY_REPLICAS = Comparator.comparingInt(it -> it.replicaCount);
    private static final int FORBIDDEN = -1;
    private static final int BEST_MERIT = 7;

    private final List<Broker> brokers;

    /** What each broker could give when this round began, smallest first. */
    private final Map<Broker, List<Partition>> offers = new HashMap<>();

    /**
     * For each merit, how far a giver's offers have been searched on behalf of a taker. A search never goes back, which
     * keeps a round linear in the number of replicas. What it misses that way, the next round finds.
     */
    private final Map<Route, int[]> searched = new HashMap<>();

    private record Route(Broker from, Broker to) {}

    private ReplicaLevelling(Draft draft, BiPredicate<Partition, Broker> movable) {
        brokers = new ArrayList<>(draft.brokers());
        for (Partition partition : draft.partitions()) {
            for (Broker holder : partition.replicas) {
                if (movable.test(partition, holder)) {
                    offers.computeIfAbsent(holder, it -> new ArrayList<>()).add(partition);
                }
            }
        }
    }

    static void level(Draft draft, BiPredicate<Partition, Broker> movable) {
        boolean moved = true;
        while (moved) {
            moved = new ReplicaLevelling(draft, movable).round();
        }
    }

    private boolean round() {
        boolean moved = false;
        List<Broker> givers = new ArrayList<>(brokers);
        while (!givers.isEmpty()) {
            Broker fullest = Collections.max(givers, BY_REPLICAS);
            if (giveOne(fullest)) {
                moved = true;
            } else {
                givers.remove(fullest);
            }
        }
        return moved;
    }

    private boolean giveOne(Broker from) {
        brokers.sort(BY_REPLICAS);
        for (Broker to : brokers) {
            if (from.replicaCount - to.replicaCount >= 2 && moveBest(from, to)) {
                return true;
            }
        }
        return false;
    }

    private boolean moveBest(Broker from, Broker to) {
        List<Partition> offered = offers.getOrDefault(from, List.of());
        int[] next = searched.computeIfAbsent(new Route(from, to), route -> new int[BEST_MERIT + 1]);
        for (int wanted = BEST_MERIT; wanted >= 0; wanted--) {
            while (next[wanted] < offered.size()) {
                Partition partition = offered.get(next[wanted]++);
                if (merit(partition, from, to) >= wanted) {
                    partition.move(from, to);
                    return true;
                }
            }
        }
        return false;
    }

    /** What a move does for its topic counts first, and then whether it spreads the partition over more racks. */
    private static int merit(Partition partition, Broker from, Broker to) {
        if (!partition.replicas.contains(from) || partition.replicas.contains(to)) {
            return FORBIDDEN;
        }
        int rackGain =
                from.sharesRackWith(to) ? 0 : partition.replicasInRackOf(from) - partition.replicasInRackOf(to) - 1;
        if (rackGain < 0) {
            return FORBIDDEN;
        }
        return 2 * topicMerit(partition, from, to) + Integer.signum(rackGain);
    }

    /** 3 for a move that the topic needs to be level, 2 if it helps, 1 if it makes no difference, 0 if it harms. */
    private static int topicMerit(Partition partition, Broker from, Broker to) {
        int giverHas = partition.topicReplicasOn(from);
        int takerHas = partition.topicReplicasOn(to);
        if (giverHas > partition.topicShare() && takerHas < partition.topicShare()) {
            return 3;
        }
        return 1 + Integer.signum(giverHas - takerHas - 1);
    }
}
