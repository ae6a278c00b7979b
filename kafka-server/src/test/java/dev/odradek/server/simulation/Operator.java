package dev.odradek.server.simulation;

import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.server.controller.ControllerState;
import dev.odradek.server.controller.Outcome;
import dev.odradek.server.simulation.World.Sight;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Moves partitions, changes its mind and calls elections for as long as the storm lasts, whatever else goes on. */
final class Operator {
    /** No fewer than any minimum ISR, or a partition could end up unable to take writes. */
    private static final int FEWEST_REPLICAS = 2;

    private final Cluster cluster;
    private final World world;
    private final int maxPauseMs;

    Operator(Cluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world();
        this.maxPauseMs = world.anyOf(List.of(400, 3000, 60_000));
    }

    void work() {
        world.after(world.random.nextInt(maxPauseMs), () -> {
            if (world.stormy) {
                act(new TopicPartition(
                        ZooKeeperModel.TOPIC,
                        world.random.nextInt(cluster.zooKeeper().partitionCount())));
                work();
            }
        });
    }

    private void act(TopicPartition id) {
        switch (world.random.nextInt(4)) {
            case 0 -> ask("to cancel", id, state -> state.reassign(Map.of(id, Optional.empty())), Sight.CANCELLED_MOVE);
            case 1 ->
                ask(
                        "to elect",
                        id,
                        state -> state.electLeaders(ElectionType.PREFERRED, List.of(id)),
                        Sight.PREFERRED_ELECTION);
            default -> {
                List<Integer> target = anyTarget();
                ask("for " + target, id, state -> state.reassign(Map.of(id, Optional.of(target))), Sight.MOVE);
            }
        }
    }

    private List<Integer> anyTarget() {
        List<Host> hosts = new ArrayList<>(cluster.hosts());
        Collections.shuffle(hosts, world.random);
        return hosts.stream()
                .limit(FEWEST_REPLICAS + world.random.nextInt(2))
                .map(host -> host.id)
                .toList();
    }

    private void ask(
            String what,
            TopicPartition id,
            Function<ControllerState, Map<TopicPartition, Outcome>> request,
            Sight success) {
        int controllerId = cluster.zooKeeper().controllerId();
        if (controllerId != ZooKeeperModel.NONE) {
            world.tell("the operator asks " + what + " in " + id);
            Host host = cluster.hosts().get(controllerId);
            host.after(
                    0,
                    () -> host.broker.controller.submit(request, outcomes -> {
                        if (outcomes.get(id).equals(Outcome.DONE)) {
                            world.sights.add(success);
                        }
                    }));
        }
    }
}
