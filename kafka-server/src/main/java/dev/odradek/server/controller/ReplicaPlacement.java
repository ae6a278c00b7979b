package dev.odradek.server.controller;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses brokers for new partitions. A partition spans as many racks as it can. Within that, each leadership and each
 * replica goes to the broker with the fewest in the topic, and among those to the one with the fewest in the cluster,
 * so that many small topics come out even too.
 */
public final class ReplicaPlacement {
    private static final Comparator<Tally> FEWEST_REPLICAS =
            Comparator.<Tally>comparingInt(it -> it.topicReplicas).thenComparingInt(it -> it.replicas);
    private static final Comparator<Tally> FEWEST_LEADERSHIPS = Comparator.<Tally>comparingInt(
                    it -> it.topicLeaderships)
            .thenComparingInt(it -> it.leaderships)
            .thenComparing(FEWEST_REPLICAS);

    private final List<Tally> tallies = new ArrayList<>();

    /** A broker with what it has of all topics. One without a rack shares a rack with no other. */
    public record Candidate(int id, @Nullable String rack, int leaderships, int replicas) {}

    private ReplicaPlacement(List<Candidate> brokers, List<List<Integer>> existing) {
        for (Candidate broker : brokers) {
            Tally tally = new Tally(broker, tallies.size());
            for (List<Integer> replicas : existing) {
                tally.topicLeaderships += replicas.get(0) == broker.id() ? 1 : 0;
                tally.topicReplicas += replicas.contains(broker.id()) ? 1 : 0;
            }
            tallies.add(tally);
        }
    }

    /** The replicas of {@code count} partitions to follow the topic's {@code existing} ones, leader first. */
    public static List<List<Integer>> place(
            List<Candidate> brokers, List<List<Integer>> existing, int count, int factor) {
        return new ReplicaPlacement(brokers, existing).place(count, factor);
    }

    private List<List<Integer>> place(int count, int factor) {
        List<Draft> drafts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            drafts.add(new Draft(tallies.stream().min(FEWEST_LEADERSHIPS).orElseThrow()));
        }
        for (Draft draft : drafts) {
            while (draft.members.size() < factor) {
                draft.addFollower();
            }
        }
        // The last partitions had few brokers left to choose from. Choosing again, with all in view, evens that out.
        for (Draft draft : drafts) {
            for (int i = 1; i < factor; i++) {
                draft.members.remove(1).count(-1);
                draft.addFollower();
            }
        }
        return drafts.stream().map(Draft::toReplicas).toList();
    }

    private static final class Tally {
        final Candidate broker;
        final int position;
        int leaderships;
        int replicas;
        int topicLeaderships;
        int topicReplicas;

        Tally(Candidate broker, int position) {
            this.broker = broker;
            this.position = position;
            this.leaderships = broker.leaderships();
            this.replicas = broker.replicas();
        }

        void count(int change) {
            replicas += change;
            topicReplicas += change;
        }
    }

    private final class Draft {
        final List<Tally> members = new ArrayList<>();

        /** Starts one broker further for each partition of a leader, so that its failure burdens all others alike. */
        private final Comparator<Tally> succession;

        private final Comparator<Tally> bestFollower;

        Draft(Tally leader) {
            int turn = leader.leaderships;
            int others = Math.max(1, tallies.size() - 1);
            succession = Comparator.comparingInt(it ->
                    Math.floorMod(Math.floorMod(it.position - leader.position - 1, tallies.size()) - turn, others));
            bestFollower = Comparator.comparingInt(this::membersInRackOf)
                    .thenComparing(FEWEST_REPLICAS)
                    .thenComparing(succession);
            leader.leaderships++;
            leader.topicLeaderships++;
            add(leader);
        }

        void addFollower() {
            add(tallies.stream()
                    .filter(it -> !members.contains(it))
                    .min(bestFollower)
                    .orElseThrow());
        }

        private void add(Tally member) {
            members.add(member);
            member.count(1);
        }

        private int membersInRackOf(Tally candidate) {
            String rack = candidate.broker.rack();
            int count = 0;
            for (Tally member : members) {
                count += rack != null && rack.equals(member.broker.rack()) ? 1 : 0;
            }
            return count;
        }

        List<Integer> toReplicas() {
            members.subList(1, members.size()).sort(succession);
            return members.stream().map(member -> member.broker.id()).toList();
        }
    }
}
