package dev.odradek.server.simulation;

import static dev.odradek.server.simulation.ZooKeeperModel.NONE;

import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.LeaderAndIsrRequest;
import dev.odradek.protocol.message.StopReplicaRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.server.controller.ControllerState;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.simulation.World.Sight;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run of a broker: its session, its fencing of the controller's orders, and its replicas. */
final class BrokerModel {
    private static final int SHUTDOWN_TRIES = 4;

    final ControllerModel controller;
    final Map<Integer, ReplicaModel> replicas = new TreeMap<>();

    private final Cluster cluster;
    private final Host host;
    private long epoch = NONE;
    private int controllerId = NONE;
    private int controllerEpoch = NONE;

    private BrokerModel(Cluster cluster, Host host) {
        this.cluster = cluster;
        this.host = host;
        this.controller = new ControllerModel(cluster, host);
    }

    static void start(Cluster cluster, Host host) {
        BrokerModel broker = new BrokerModel(cluster, host);
        host.broker = broker;
        host.pausedUntilMs = 0;
        host.disk.forEach(
                (partition, log) -> broker.replicas.put(partition, new ReplicaModel(cluster, host, partition)));
        broker.keepSession();
    }

    long epoch() {
        return epoch;
    }

    /** Sends to whichever controller this broker last heard from. */
    <R> void askController(Function<ControllerState, R> decision, Consumer<R> onOutcome) {
        Host target = controllerId == NONE ? host : cluster.hosts().get(controllerId);
        host.call(target, (broker, reply) -> broker.controller.submit(decision, reply), onOutcome);
    }

    /** Replies whether the order was carried out in full. */
    void onOrder(Request<?> order, Consumer<Boolean> reply) {
        if (epoch == NONE) {
            return;
        }
        boolean obeyed = true;
        if (order instanceof UpdateMetadataRequest update && admits(update.controllerEpoch(), update.brokerEpoch())) {
            controllerId = update.controllerId();
        } else if (order instanceof LeaderAndIsrRequest roles && admits(roles.controllerEpoch(), roles.brokerEpoch())) {
            for (LeaderAndIsrRequest.Partition role : roles.topicStates().get(0).partitionStates()) {
                replicas.get(role.partitionIndex())
                        .assign(
                                new LeaderAndIsr(role.leader(), role.leaderEpoch(), role.isr(), role.partitionEpoch()),
                                role.replicas());
            }
        } else if (order instanceof StopReplicaRequest stop && admits(stop.controllerEpoch(), stop.brokerEpoch())) {
            for (StopReplicaRequest.Partition each : stop.topicStates().get(0).partitionStates()) {
                ReplicaModel replica = replicas.get(each.partitionIndex());
                obeyed &=
                        each.deletePartition() ? replica.delete(each.leaderEpoch()) : replica.stop(each.leaderEpoch());
            }
        } else {
            obeyed = false;
        }
        reply.accept(obeyed);
    }

    void shutDown(Runnable exit) {
        shutDown(SHUTDOWN_TRIES, exit);
    }

    private void shutDown(int triesLeft, Runnable exit) {
        long epochAsked = epoch;
        askController(state -> state.shutDown(host.id, epochAsked), remaining -> {
            boolean handedOver = remaining != null && remaining.isEmpty();
            if (handedOver) {
                cluster.world().sights.add(Sight.CONTROLLED_SHUTDOWN);
            } else if (triesLeft > 1) {
                host.after(100, () -> shutDown(triesLeft - 1, exit));
                return;
            }
            if (host.reachesZooKeeper() && cluster.zooKeeper().ping(host.id, epoch)) {
                cluster.zooKeeper().endSession(host.id);
            }
            exit.run();
        });
    }

    private boolean admits(int senderEpoch, long addressedEpoch) {
        if (senderEpoch < controllerEpoch || addressedEpoch < epoch) {
            cluster.world().sights.add(Sight.FENCED_ORDER);
            return false;
        }
        controllerEpoch = senderEpoch;
        return true;
    }

    private void keepSession() {
        ZooKeeperModel zooKeeper = cluster.zooKeeper();
        if (host.reachesZooKeeper()) {
            if (!zooKeeper.ping(host.id, epoch)) {
                epoch = Math.max(epoch, zooKeeper.register(host.id));
            }
            if (epoch != NONE) {
                controller.look();
            }
        }
        host.after(20 + cluster.world().random.nextInt(250), this::keepSession);
    }
}
