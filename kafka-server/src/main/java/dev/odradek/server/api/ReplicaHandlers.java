package dev.odradek.server.api;

import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.fetch.Fetches;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.replication.Markers;
import dev.odradek.server.replication.Replicas;
import dev.odradek.server.replication.Roles;
import dev.odradek.server.replication.Stalls;
import dev.odradek.server.replication.TransactionCheck;
import dev.odradek.server.zk.SessionLease;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** The handlers that work on this broker's replicas. */
public final class ReplicaHandlers {
    private ReplicaHandlers() {}

    /** Reading and deleting. {@code workers} take what is too slow for an event loop. */
    public static List<ApiHandler<?, ?>> data(
            BrokerConfig config,
            int brokerId,
            Replicas replicas,
            Stalls stalls,
            MetadataCache metadata,
            Executor workers) {
        return List.of(
                new DeleteRecordsHandler(replicas, workers),
                new FetchHandler(new Fetches(config, brokerId, replicas, stalls, metadata, workers), metadata),
                new ListOffsetsHandler(replicas, workers),
                new OffsetForLeaderEpochHandler(replicas));
    }

    /** Appending, in transactions and outside them. */
    public static List<ApiHandler<?, ?>> writes(
            Replicas replicas,
            MetadataCache metadata,
            SessionLease lease,
            Markers markers,
            TransactionCheck transactions,
            Executor workers) {
        return List.of(
                new ProduceHandler(replicas, metadata, lease::isInDoubt, transactions, workers),
                new WriteTxnMarkersHandler(markers),
                new DescribeProducersHandler(replicas, workers));
    }

    /** The controller's orders. */
    public static List<ApiHandler<?, ?>> control(
            Roles roles,
            Replicas replicas,
            SessionLease lease,
            MetadataCache metadata,
            LongSupplier brokerEpoch,
            Executor thread) {
        ControlGate gate = new ControlGate(thread, brokerEpoch);
        return List.of(
                new LeaderAndIsrHandler(gate, roles, replicas, lease),
                new StopReplicaHandler(gate, roles),
                new UpdateMetadataHandler(gate, metadata, replicas));
    }
}
