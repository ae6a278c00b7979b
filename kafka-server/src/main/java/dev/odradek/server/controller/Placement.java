package dev.odradek.server.controller;

import dev.odradek.server.zk.TopicAssignment;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where one partition is, and where it is going.
 *
 * @param replicas during a move, the target and then the others
 * @param adding the replicas that were not there before the move
 * @param removing the replicas that will not be there after it
 * @param retired no longer replicas, but they have yet to confirm that their copies are gone
 */
record Placement(List<Integer> replicas, List<Integer> adding, List<Integer> removing, List<Integer> retired) {
    static Placement in(TopicAssignment assignment, int index) {
        List<Integer> replicas = assignment.replicas().get(index);
        return new Placement(
                replicas,
                assignment.adding().getOrDefault(index, List.of()),
                assignment.removing().getOrDefault(index, List.of()),
                minus(assignment.retired().getOrDefault(index, List.of()), replicas));
    }

    boolean isMoving() {
        return !adding.isEmpty() || !removing.isEmpty();
    }

    List<Integer> origin() {
        return minus(replicas, adding);
    }

    List<Integer> target() {
        return minus(replicas, removing);
    }

    /** The replicas that only a cancelled or replaced move wanted. */
    List<Integer> leftovers() {
        return adding.stream().filter(removing::contains).toList();
    }

    /** Drops no replica. */
    Placement towards(List<Integer> target) {
        List<Integer> all = union(target, replicas);
        return new Placement(all, minus(all, origin()), minus(all, target), minus(retired, all));
    }

    Placement retiring(List<Integer> dropped) {
        return new Placement(
                minus(replicas, dropped), minus(adding, dropped), minus(removing, dropped), union(retired, dropped));
    }

    Placement arrived() {
        return new Placement(target(), List.of(), List.of(), union(retired, removing));
    }

    Placement withCopyGoneFrom(int brokerId) {
        return new Placement(replicas, adding, removing, minus(retired, List.of(brokerId)));
    }

    static List<Integer> minus(List<Integer> brokers, Collection<Integer> others) {
        return brokers.isEmpty()
                ? List.of()
                : brokers.stream().filter(id -> !others.contains(id)).toList();
    }

    private static List<Integer> union(List<Integer> first, List<Integer> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
