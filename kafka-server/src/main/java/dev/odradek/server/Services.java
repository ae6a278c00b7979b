package dev.odradek.server;

import dev.odradek.network.Security;
import dev.odradek.server.api.AlterReplicaLogDirsHandler;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.DescribeLogDirsHandler;
import dev.odradek.server.api.ReplicaHandlers;
import dev.odradek.server.api.cluster.ControlHandlers;
import dev.odradek.server.api.group.GroupHandlers;
import dev.odradek.server.api.group.ZooKeeperOffsets;
import dev.odradek.server.api.security.AclHandlers;
import dev.odradek.server.api.security.SaslHandlers;
import dev.odradek.server.api.security.TokenHandlers;
import dev.odradek.server.api.settings.ConfigHandlers;
import dev.odradek.server.api.settings.QuotaHandlers;
import dev.odradek.server.api.transaction.TransactionHandlers;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.ProducerIds;
import dev.odradek.server.controller.TopicCreator;
import dev.odradek.server.coordinator.Scheduler;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.Peers;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Utilisation;
import dev.odradek.server.monitor.Monitoring;
import dev.odradek.server.quota.StoredQuotas;
import dev.odradek.server.replication.Markers;
import dev.odradek.server.replication.Mover;
import dev.odradek.server.replication.Repairs;
import dev.odradek.server.replication.Replicas;
import dev.odradek.server.replication.Roles;
import dev.odradek.server.replication.Stalls;
import dev.odradek.server.replication.TransactionCheck;
import dev.odradek.server.support.Threads;
import dev.odradek.server.token.DelegationTokens;
import dev.odradek.server.transaction.CoordinatorCheck;
import dev.odradek.server.transaction.MarkerRoute;
import dev.odradek.server.transaction.TransactionCoordinator;
import dev.odradek.server.zk.AclStore;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ConsumerZnodes;
import dev.odradek.server.zk.LogDirEvents;
import dev.odradek.server.zk.MoveThrottle;
import dev.odradek.server.zk.ProducerIdBlocks;
import dev.odradek.server.zk.Tombstones;
import io.netty.channel.EventLoopGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Builds what serves a broker's requests on top of its storage and connections: replication, coordinators, admin. */
final class Services {
    /** What all parts of a broker share. */
    record Foundation(
            BrokerConfig config, MetadataCache metadata, Metrics metrics, EventLoopGroup loops, StopSteps onStop) {}

    /** The partitions' records, the settings in ZooKeeper, and which partitions were deleted. */
    record Stores(LogStore logs, ConfigStore configs, Tombstones tombstones) {}

    private final Foundation base;
    private final Membership member;
    private final Stores stores;
    private final Security toPeers;
    private final ControllerLink toController;
    private final BrokerConfig config;
    private final MetadataCache metadata;
    private final Executor workers;
    private final Replicas replicas;
    private final Stalls stalls;
    private final TopicCreator topics;
    private final List<ApiHandler<?, ?>> handlers = new ArrayList<>();

    Services(Foundation base, Membership member, Stores stores, Security toPeers, ControllerLink toController) {
        this.base = base;
        this.member = member;
        this.stores = stores;
        this.toPeers = toPeers;
        this.toController = toController;
        this.config = base.config;
        this.metadata = base.metadata;
        ThreadPoolExecutor pool = threads("worker", config.get(BrokerKeys.NUM_IO_THREADS));
        config.onChange(() -> Threads.resize(pool, config.get(BrokerKeys.NUM_IO_THREADS)));
        this.workers = Utilisation.ofWorkers(base.metrics, pool);
        this.replicas = new Replicas(metadata, base.metrics);
        this.stalls = new Stalls(config.get(BrokerKeys.REPLICA_LAG_TIME_MAX_MS));
        this.topics = new TopicCreator(config, toController);
    }

    /** Replicas, groups and transactions. Returns what monitoring looks at. */
    Monitoring.Subjects startData() {
        Executor control = threads("control", 1);
        GroupCoordinator groups = new GroupCoordinator(config, metadata, this::scheduler);
        base.onStop.first(groups::close);
        Roles roles = startRoles();
        stores.tombstones.follow(control, roles::dropDeleted);
        roles.listenTo(TopicNames.CONSUMER_OFFSETS, groups);
        metadata.onPartitionsDeleted(groups::onPartitionsDeleted);
        Markers markers = new Markers(replicas);
        markers.listenTo(TopicNames.CONSUMER_OFFSETS, groups::onMarker);
        Peers peers = new Peers(member.id(), metadata, config.interBrokerListener(), toPeers, base.loops);
        TransactionCheck check = startTransactions(roles, markers, peers);
        Mover mover = new Mover(config, stores.logs, roles, new MoveThrottle(stores.configs, member.id())::remove);
        base.onStop.first(mover::close);
        base.onStop.first(new Repairs(stores.logs, replicas, peers, toController, member::epoch)::close);

        handlers.addAll(ReplicaHandlers.data(config, member.id(), replicas, stalls, metadata, workers));
        handlers.addAll(ReplicaHandlers.writes(replicas, metadata, member.lease(), markers, check, workers));
        handlers.addAll(ReplicaHandlers.control(roles, replicas, member.lease(), metadata, member::epoch, control));
        ZooKeeperOffsets inZooKeeper =
                new ZooKeeperOffsets(new ConsumerZnodes(member.zk()), metadata, threads("zk-offsets", 1));
        handlers.addAll(GroupHandlers.of(groups, inZooKeeper, config, metadata, check, topics::createMissing));
        handlers.add(new AlterReplicaLogDirsHandler(mover));
        handlers.add(new DescribeLogDirsHandler(stores.logs, threads("disk-usage", 1)));
        return new Monitoring.Subjects(member.clusterId(), peers, replicas, groups.census());
    }

    private Roles startRoles() {
        Runnable reportFailedDirectory = LogDirEvents.reporter(member.zk(), member.id());
        Roles roles = new Roles(
                new Roles.Self(member.id(), member::epoch, config, toPeers),
                replicas,
                stalls,
                stores.logs,
                stores.configs::readTopics,
                stores.tombstones,
                toController,
                base.loops);
        stalls.watch(base.loops);
        base.onStop.first(roles::close);
        roles.askForOrdersWith(reportFailedDirectory);
        stores.configs.watch(entity -> {
            if (entity.type() == ConfigEntity.Type.TOPIC) {
                roles.reconfigure(topic -> topic.equals(entity.name()));
            }
        });
        config.onTopicDefaultsChange(() -> roles.reconfigure(topic -> true));
        stores.logs.onDirectoryOffline(() -> {
            reportFailedDirectory.run();
            roles.onDirectoryOffline();
        });
        return roles;
    }

    /** Returns the check before a transactional write. */
    private TransactionCheck startTransactions(Roles roles, Markers markers, Peers peers) {
        ProducerIds producerIds = new ProducerIds(
                member.id(),
                member::epoch,
                toController,
                new ProducerIdBlocks(member.zk()),
                threads("producer-ids", 1));
        metadata.when(view -> view.brokers().containsKey(member.id()), Long.MAX_VALUE)
                .thenRun(() -> producerIds.stockUp(base.loops));
        TransactionCoordinator transactions = new TransactionCoordinator(
                config, metadata, producerIds::next, MarkerRoute.among(peers, markers::write), this::scheduler);
        CoordinatorCheck check = new CoordinatorCheck(peers, transactions);
        base.onStop.first(check::close);
        base.onStop.first(transactions::close);
        roles.listenTo(TopicNames.TRANSACTION_STATE, transactions.leadershipListener());
        handlers.addAll(TransactionHandlers.of(transactions, producerIds, metadata, topics::createMissing));
        return check.onlyWhile(() -> config.get(BrokerKeys.TRANSACTION_PARTITION_VERIFICATION_ENABLE));
    }

    /** Topics, settings, quotas and security. */
    void startAdmin(Controller controller, @Nullable AclStore acls, Optional<DelegationTokens> tokens) {
        Executor settings = threads("settings", 2);
        handlers.addAll(ControlHandlers.of(config, member.clusterId(), metadata, controller, topics));
        handlers.addAll(
                ConfigHandlers.of(config, member.id(), metadata, stores.configs, controller::isActive, settings));
        handlers.addAll(QuotaHandlers.of(new StoredQuotas(stores.configs), settings));
        handlers.addAll(AclHandlers.of(acls, settings));
        handlers.addAll(SaslHandlers.of());
        handlers.addAll(TokenHandlers.of(tokens));
    }

    List<ApiHandler<?, ?>> handlers() {
        return handlers;
    }

    private Scheduler scheduler(String name) {
        return Scheduler.onThreadOr(base.loops, name);
    }

    private ThreadPoolExecutor threads(String name, int count) {
        ThreadPoolExecutor pool = Threads.pool(name, count);
        base.onStop.first(pool::shutdown);
        return pool;
    }
}
