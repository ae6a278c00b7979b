package dev.odradek.server.controller;

import static dev.odradek.server.metadata.LeaderAndIsr.NO_LEADER;

import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.List;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each partition's leader and ISR in line with the brokers that are there. */
final class Elections {
    private static final Logger LOG = LoggerFactory.getLogger(Elections.class);

    private final ControllerSettings settings;
    private final LiveBrokers brokers;
    private final Outbox outbox;

    Elections(ControllerSettings settings, LiveBrokers brokers, Outbox outbox) {
        this.settings = settings;
        this.brokers = brokers;
        this.outbox = outbox;
    }

    void review(Partition partition) {
        review(partition, broker -> false);
    }

    /** @param restarted the live brokers that were away at some time since the partition's state was decided */
    void review(Partition partition, IntPredicate restarted) {
        if (partition.topic.deleting || partition.unreadable) {
            return;
        }
        LeaderAndIsr state = partition.state;
        int leader = state.leader();
        List<Integer> isr = chooseIsr(partition, restarted);
        if (isr.isEmpty()) {
            // The ISR stays as it was: it records who has every committed record, and so who may lead next.
            if (leader != NO_LEADER) {
                change(partition, NO_LEADER, state.isr());
            }
        } else if (!isr.contains(leader)) {
            change(partition, firstOf(partition, isr), isr);
        } else if (!isr.equals(state.isr()) || restarted.test(leader)) {
            change(partition, leader, isr);
        }
    }

    /** The best group to draw the leader from, or none. */
    private List<Integer> chooseIsr(Partition partition, IntPredicate restarted) {
        LeaderAndIsr state = partition.state;
        List<Integer> eligible = eligible(partition);
        if (state.equals(Partition.NEVER_LED)) {
            return eligible;
        }
        List<Integer> inSync = state.isr().stream().filter(eligible::contains).toList();
        List<Integer> stayed =
                inSync.stream().filter(broker -> !restarted.test(broker)).toList();
        if (!stayed.isEmpty()) {
            return stayed;
        }
        int leader = state.leader();
        if (brokers.isLive(leader)
                && partition.hasDiskOn(leader)
                && !restarted.test(leader)
                && partition.replicas().contains(leader)) {
            // It is stopping and has no successor, so it serves to the end.
            return List.of(leader);
        }
        // A restarted broker may have lost what it had not flushed, so it leads only when no other member can.
        return inSync.isEmpty() && settings.allowsUncleanElection().test(partition.topic.overrides)
                ? chooseUncleanly(partition)
                : inSync;
    }

    /** One replica, or none. One that a move is adding may have next to nothing, so it is the last resort. */
    private List<Integer> chooseUncleanly(Partition partition) {
        List<Integer> eligible = eligible(partition);
        if (eligible.isEmpty()) {
            return List.of();
        }
        List<Integer> established = Placement.minus(eligible, partition.placement.adding());
        int leader = (established.isEmpty() ? eligible : established).get(0);
        LOG.warn(
                "Unclean election: broker {} leads {} from outside the ISR {}, and records that it lacks are lost",
                leader,
                partition.id,
                partition.state.isr());
        return List.of(leader);
    }

    private List<Integer> eligible(Partition partition) {
        return partition.replicas().stream()
                .filter(id -> brokers.canServe(id, partition))
                .toList();
    }

    private static int firstOf(Partition partition, List<Integer> candidates) {
        return partition.replicas().stream()
                .filter(candidates::contains)
                .findFirst()
                .orElseThrow();
    }

    /** For a partition without a leader, whatever its topic allows. False if no replica runs. */
    boolean electUnclean(Partition partition) {
        List<Integer> isr = chooseUncleanly(partition);
        isr.forEach(leader -> change(partition, leader, isr));
        return !isr.isEmpty();
    }

    /** The preferred leader must be running and in sync. */
    void electPreferred(Partition partition) {
        change(partition, partition.preferredLeader(), partition.state.isr());
    }

    /**
     * Begins a leader epoch, in which the brokers learn who the replicas are. If the leader is a replica no more, a
     * member of the ISR must be able to take over.
     */
    void renew(Partition partition) {
        if (partition.isInService()) {
            int leader = partition.state.leader();
            List<Integer> isr = Placement.minus(partition.state.isr(), partition.placement.retired());
            if (partition.placement.retired().contains(leader)) {
                leader = firstOf(
                        partition,
                        isr.stream().filter(eligible(partition)::contains).toList());
            }
            change(partition, leader, isr);
        }
    }

    /** The leader epoch rises even if the leader stays, which voids any ISR change that it has under way. */
    private void change(Partition partition, int leader, List<Integer> isr) {
        LeaderAndIsr before = partition.state;
        partition.state = new LeaderAndIsr(leader, before.leaderEpoch() + 1, isr, before.partitionEpoch() + 1);
        if (leader != NO_LEADER && leader != before.leader() && !before.equals(Partition.NEVER_LED)) {
            outbox.elected(!before.isr().contains(leader));
        }
        outbox.leadershipChanged(partition);
    }
}
