package dev.odradek.server.simulation;

import static dev.odradek.server.simulation.ZooKeeperModel.NONE;

import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.StopReplicaResponse;
import dev.odradek.server.controller.ControllerSettings;
import dev.odradek.server.controller.ControllerState;
import dev.odradek.server.controller.Effects;
import dev.odradek.server.simulation.World.Sight;
import dev.odradek.server.zk.RegisteredBroker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the real {@link ControllerState} as its thread does: read, decide, commit, then send and answer. */
final class ControllerModel {
    /** @param decide returns how to answer once the decision is committed */
    private record Command(Function<ControllerState, Runnable> decide) {}

    private final Cluster cluster;
    private final World world;
    private final ZooKeeperModel zooKeeper;
    private final Host host;
    private final List<Command> unanswered = new ArrayList<>();
    private final Map<RegisteredBroker, Deque<Request<?>>> queues = new HashMap<>();
    private int epoch = NONE;
    private ControllerState state;
    private boolean committing;

    ControllerModel(Cluster cluster, Host host) {
        this.cluster = cluster;
        this.world = cluster.world();
        this.zooKeeper = cluster.zooKeeper();
        this.host = host;
    }

    /** Stands for the watches. Between two looks the controller acts on what it saw last. */
    void look() {
        if (committing) {
            return;
        }
        int claimed = zooKeeper.claimSeat(host.id);
        if (claimed != epoch) {
            epoch = claimed;
            state = null;
            unanswered.clear();
            queues.clear();
        }
        if (state != null) {
            state.onBrokers(zooKeeper.brokers());
        } else if (epoch != NONE) {
            ControllerSettings settings = new ControllerSettings(
                    host.id,
                    ZooKeeperModel.LISTENER,
                    true,
                    overrides -> false,
                    overrides -> cluster.minIsr(),
                    () -> ZooKeeperModel.TOPIC_ID);
            state = new ControllerState(settings, epoch, zooKeeper.snapshot());
        }
        decide();
    }

    /** A broker that is not the controller stays silent, and so does one that refuses. */
    <R> void submit(Function<ControllerState, R> decision, Consumer<R> reply) {
        if (epoch == NONE) {
            return;
        }
        unanswered.add(new Command(active -> {
            try {
                R result = decision.apply(active);
                return () -> reply.accept(result);
            } catch (RefusedException e) {
                return () -> {};
            }
        }));
        decide();
    }

    private void decide() {
        if (state == null || committing) {
            return;
        }
        List<Runnable> answers = unanswered.stream()
                .map(command -> command.decide().apply(state))
                .toList();
        Effects effects = state.takeEffects();
        boolean needsCommit = !effects.writes().isEmpty() || !answers.isEmpty();
        if (!needsCommit || world.bug == PlantedBug.SEND_ORDERS_BEFORE_COMMITTING) {
            send(effects);
        }
        if (needsCommit) {
            committing = true;
            host.after(world.latencyMs(), () -> commit(effects, answers));
        }
    }

    private void commit(Effects effects, List<Runnable> answers) {
        boolean applied = host.reachesZooKeeper() && zooKeeper.commit(epoch, effects.writes());
        cluster.checker().checkInSyncReplicas();
        boolean replyLost = applied && world.mishap(5);
        if (replyLost) {
            world.sights.add(Sight.LOST_ZOOKEEPER_REPLY);
        }
        host.after(world.latencyMs(), () -> {
            committing = false;
            if (!applied || replyLost) {
                state = null;
                return;
            }
            send(effects);
            answers.forEach(Runnable::run);
            unanswered.subList(0, answers.size()).clear();
            decide();
        });
    }

    private void send(Effects effects) {
        queues.keySet().retainAll(state.liveBrokers());
        for (Effects.Delivery delivery : effects.deliveries()) {
            RegisteredBroker to = state.liveBrokers().stream()
                    .filter(broker -> broker.id() == delivery.brokerId())
                    .findAny()
                    .orElseThrow();
            Deque<Request<?>> queue = queues.computeIfAbsent(to, broker -> new ArrayDeque<>());
            queue.add(delivery.request());
            if (queue.size() == 1) {
                sendFirst(to, queue);
            }
        }
    }

    /** One request at a time, each until it is answered, for as long as the queue is in use. */
    private void sendFirst(RegisteredBroker to, Deque<Request<?>> queue) {
        Request<?> request = queue.peek();
        if (request != null && queues.get(to) == queue) {
            host.<Boolean>call(
                    cluster.hosts().get(to.id()), (broker, reply) -> broker.onOrder(request, reply), answer -> {
                        if (answer != null) {
                            queue.remove();
                        }
                        if (Boolean.TRUE.equals(answer) && request instanceof StopReplicaRequest stop) {
                            onStopped(to.id(), stop);
                        }
                        sendFirst(to, queue);
                    });
        }
    }

    private void onStopped(int brokerId, StopReplicaRequest request) {
        if (epoch != NONE) {
            unanswered.add(new Command(active -> {
                active.onStopReplicaAnswered(brokerId, request, new StopReplicaResponse());
                return () -> {};
            }));
            decide();
        }
    }
}
