package dev.odradek.server;

import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.network.Security;
import dev.odradek.network.Transport;
import dev.odradek.server.api.AclHandlers;
import dev.odradek.server.api.AlterReplicaLogDirsHandler;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.ConfigHandlers;
import dev.odradek.server.api.ControlHandlers;
import dev.odradek.server.api.DescribeLogDirsHandler;
import dev.odradek.server.api.Dispatcher;
import dev.odradek.server.api.GroupHandlers;
import dev.odradek.server.api.QuotaHandlers;
import dev.odradek.server.api.ReplicaHandlers;
import dev.odradek.server.api.SaslHandlers;
import dev.odradek.server.api.TokenHandlers;
import dev.odradek.server.api.TransactionHandlers;
import dev.odradek.server.auth.AclAuthorizer;
import dev.odradek.server.auth.Authorizer;
import dev.odradek.server.config.AclKeys;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.Listener;
import dev.odradek.server.controller.ControlledShutdown;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.ProducerIds;
import dev.odradek.server.controller.TopicCreator;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Utilisation;
import dev.odradek.server.monitor.BrokerState;
import dev.odradek.server.monitor.Monitoring;
import dev.odradek.server.network.Gate;
import dev.odradek.server.network.ServerSockets;
import dev.odradek.server.quota.Quotas;
import dev.odradek.server.quota.StoredQuotas;
import dev.odradek.server.replication.Markers;
import dev.odradek.server.replication.Mover;
import dev.odradek.server.replication.Replicas;
import dev.odradek.server.replication.Roles;
import dev.odradek.server.replication.TransactionCheck;
import dev.odradek.server.support.StartupException;
import dev.odradek.server.support.Threads;
import dev.odradek.server.token.DelegationTokens;
import dev.odradek.server.transaction.CoordinatorCheck;
import dev.odradek.server.transaction.Peers;
import dev.odradek.server.transaction.TransactionCoordinator;
import dev.odradek.server.zk.AclStore;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.LogDirEvents;
import dev.odradek.server.zk.MoveThrottle;
import dev.odradek.server.zk.Registration;
import dev.odradek.server.zk.SessionMetrics;
import dev.odradek.server.zk.StoredBrokerSettings;
import dev.odradek.server.zk.ZkClient;
import io.netty.channel.EventLoopGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One broker: it builds the parts, starts them in order and stops them in the opposite one. */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

    private final BrokerConfig config;
    private final Consumer<String> onFatal;
    private final MetadataCache metadata = new MetadataCache();
    private final Metrics metrics = new Metrics();
    private final Deque<Runnable> stopSteps = new ArrayDeque<>();
    private LongSupplier epoch = () -> -1;

    private Broker(BrokerConfig config, Consumer<String> onFatal) {
        this.config = config;
        this.onFatal = onFatal;
    }

    /**
     * Returns once the broker is registered, or throws a StartupException with all that it took let go again.
     *
     * @param onFatal hears, on any thread, why the broker must end at once and without a clean stop
     */
    public static Broker start(BrokerConfig config, Consumer<String> onFatal) {
        Broker broker = new Broker(config, onFatal);
        try {
            broker.start();
            return broker;
        } catch (RuntimeException e) {
            broker.close();
            throw e;
        }
    }

    private void start() {
        // All that can refuse the start comes before the first change to the data.
        LogStore logs = LogStore.lock(config);
        stopSteps.push(() -> logs.close(epoch.getAsLong()));
        EventLoopGroup loops = Transport.eventLoops(
                "network", config.get(BrokerKeys.NUM_NETWORK_THREADS), Utilisation.ofLoops(metrics));
        stopSteps.push(() -> loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly());
        ServerSockets sockets = ServerSockets.bind(config, loops);
        Monitoring monitoring = new Monitoring(config, metrics, loops);
        stopSteps.addLast(monitoring::close);
        ZkClient zk = ZkClient.connect(config);
        stopSteps.push(zk::close);
        monitoring.watch(new SessionMetrics(zk, metrics));
        String clusterId = zk.clusterId(logs.clusterId());
        BrokerInfo self = describeSelf(brokerId(logs, zk), sockets);
        Registration registration = new Registration(zk, lost -> onFatal.accept(String.valueOf(lost.getMessage())));
        epoch = registration::epoch;
        registration.refuseLiveRival(self);

        ConfigStore configs = StoredBrokerSettings.follow(zk, config, self.id());
        // Only now, since ZooKeeper may hold the stores, their passwords and who must show a certificate.
        ListenerSecurity security = new ListenerSecurity(config);
        stopSteps.addLast(security::close);
        AclStore acls = config.get(AclKeys.AUTHORIZER_CLASS_NAME).isEmpty() ? null : AclStore.follow(zk);
        Authorizer authorizer = acls == null ? Authorizer.NONE : new AclAuthorizer(config, acls.table());
        stopSteps.push(authorizer::close);
        Controller controller = new Controller(config, self.id(), zk, loops, security.toward(config.controlListener()));
        Optional<DelegationTokens> tokens = DelegationTokens.load(config, zk, controller::isActive);
        tokens.ifPresent(loaded -> stopSteps.push(loaded::close));
        Gate.Source gates = security.gates(zk, configs, tokens, metrics);
        monitoring.enter(BrokerState.RECOVERY);
        logs.load(self.id(), clusterId);
        logs.report(metrics);
        logs.onFailure(failure -> onFatal.accept("Every directory in log.dirs has failed: " + failure
                + ". Repair the disk, and start the broker again."));

        ControllerLink toController = new ControllerLink(
                metadata,
                loops.next(),
                config.controlListener(),
                ConnectionOptions.of("broker-" + self.id(), security.toward(config.controlListener())),
                config.get(BrokerKeys.CONTROLLER_SOCKET_TIMEOUT_MS));
        Quotas quotas = new Quotas(config);
        new StoredQuotas(configs).applyTo(quotas);
        List<ApiHandler<?, ?>> handlers = handlers(new Parts(
                self.id(),
                clusterId,
                logs,
                loops,
                security.toward(config.interBrokerListener()),
                configs,
                acls,
                LogDirEvents.reporter(zk, self.id()),
                toController,
                controller,
                monitoring));
        handlers.addAll(TokenHandlers.of(tokens));
        stopSteps.push(sockets::close);

        registration.register(self);
        sockets.serve(
                security.tls(), gates, new Dispatcher(handlers, quotas), authorizer, quotas::connectionRate, metrics);
        controller.report(metrics);
        controller.start();
        stopSteps.push(controller::close);
        stopSteps.push(() -> monitoring.enter(BrokerState.SHUTTING_DOWN));
        stopSteps.push(new ControlledShutdown(config, self.id(), epoch, toController)::run);
        stopSteps.push(() -> monitoring.enter(BrokerState.PENDING_CONTROLLED_SHUTDOWN));
        monitoring.enter(BrokerState.RUNNING);
        metadata.when(view -> view.brokers().containsKey(self.id()), Long.MAX_VALUE)
                .thenRun(() ->
                        LOG.info("Broker {} started at {} in cluster {}", self.id(), self.endpoints(), clusterId));
    }

    /** The first view of the cluster that satisfies {@code condition}. A broker serves once its view lists it. */
    public CompletableFuture<ClusterView> when(Predicate<ClusterView> condition, long timeoutMs) {
        return metadata.when(condition, timeoutMs);
    }

    private record Parts(
            int id,
            String clusterId,
            LogStore logs,
            EventLoopGroup loops,
            Security toPeers,
            ConfigStore configs,
            @Nullable AclStore acls,
            Runnable reportFailedDirectory,
            ControllerLink toController,
            Controller controller,
            Monitoring monitoring) {}

    private List<ApiHandler<?, ?>> handlers(Parts parts) {
        Replicas replicas = new Replicas(metadata, metrics);
        Roles roles = new Roles(
                new Roles.Self(parts.id, epoch, config, parts.toPeers),
                replicas,
                parts.logs,
                parts.configs::readTopics,
                parts.toController,
                parts.loops);
        GroupCoordinator groups = new GroupCoordinator(config, metadata);
        ThreadPoolExecutor pool = Threads.pool("worker", config.get(BrokerKeys.NUM_IO_THREADS));
        config.onChange(() -> Threads.resize(pool, config.get(BrokerKeys.NUM_IO_THREADS)));
        Executor workers = Utilisation.ofWorkers(metrics, pool);
        ExecutorService control = Threads.pool("control", 1);
        ExecutorService settings = Threads.pool("settings", 2);
        stopSteps.push(settings::shutdown);
        stopSteps.push(pool::shutdown);
        stopSteps.push(control::shutdown);
        stopSteps.push(groups::close);
        stopSteps.push(roles::close);
        roles.listenTo(TopicNames.CONSUMER_OFFSETS, groups);
        metadata.onPartitionsDeleted(groups::onPartitionsDeleted);
        parts.configs.watch(entity -> {
            if (entity.type() == ConfigEntity.Type.TOPIC) {
                roles.reconfigure(topic -> topic.equals(entity.name()));
            }
        });
        config.onTopicDefaultsChange(() -> roles.reconfigure(topic -> true));
        parts.logs.onDirectoryOffline(() -> {
            parts.reportFailedDirectory.run();
            roles.onDirectoryOffline();
        });

        TopicCreator topics = new TopicCreator(config, parts.toController);
        ProducerIds producerIds = new ProducerIds(parts.id, epoch, parts.toController);
        List<ApiHandler<?, ?>> handlers =
                new ArrayList<>(ReplicaHandlers.data(config, parts.id, replicas, metadata, workers));
        Markers markers = new Markers(replicas);
        markers.listenTo(TopicNames.CONSUMER_OFFSETS, groups::onMarker);
        Peers peers = new Peers(parts.id, metadata, config.interBrokerListener(), parts.toPeers, parts.loops);
        TransactionCoordinator transactions =
                new TransactionCoordinator(config, peers, producerIds::next, markers::write);
        CoordinatorCheck coordinatorCheck = new CoordinatorCheck(peers, transactions);
        stopSteps.push(coordinatorCheck::close);
        stopSteps.push(transactions::close);
        roles.listenTo(TopicNames.TRANSACTION_STATE, transactions.leadershipListener());
        TransactionCheck check =
                coordinatorCheck.onlyWhile(() -> config.get(BrokerKeys.TRANSACTION_PARTITION_VERIFICATION_ENABLE));
        handlers.addAll(AclHandlers.of(parts.acls, settings));
        handlers.addAll(SaslHandlers.of());
        handlers.addAll(ReplicaHandlers.writes(replicas, markers, check, workers));
        handlers.addAll(ReplicaHandlers.control(roles, metadata, epoch, control));
        handlers.addAll(ControlHandlers.of(config, parts.clusterId, metadata, parts.controller, topics));
        handlers.addAll(TransactionHandlers.of(transactions, producerIds, metadata, topics::createMissing));
        handlers.addAll(GroupHandlers.of(groups, config, metadata, check, topics::createMissing));
        Mover mover = new Mover(config, parts.logs, roles, new MoveThrottle(parts.configs, parts.id)::remove);
        stopSteps.push(mover::close);
        handlers.add(new AlterReplicaLogDirsHandler(mover));
        handlers.add(new DescribeLogDirsHandler(parts.logs, workers));
        handlers.addAll(
                ConfigHandlers.of(config, parts.id, metadata, parts.configs, parts.controller::isActive, settings));
        handlers.addAll(QuotaHandlers.of(new StoredQuotas(parts.configs), workers));
        parts.monitoring.watch(new Monitoring.Subjects(parts.clusterId, peers, replicas, groups.census()));
        return handlers;
    }

    private int brokerId(LogStore logs, ZkClient zk) {
        int configured = config.get(BrokerKeys.BROKER_ID);
        if (configured >= 0) {
            return configured;
        }
        return logs.brokerId().orElseGet(() -> {
            if (!config.get(BrokerKeys.BROKER_ID_GENERATION_ENABLE)) {
                throw new StartupException("Set broker.id, since broker.id.generation.enable is false.");
            }
            return zk.generateBrokerId(config.get(BrokerKeys.RESERVED_BROKER_MAX_ID));
        });
    }

    private BrokerInfo describeSelf(int id, ServerSockets sockets) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Listener listener : config.advertisedListeners()) {
            HostPort address = listener.address();
            int port = address.port() == 0 ? sockets.port(listener.name()) : address.port();
            endpoints.add(new Endpoint(
                    listener.name(),
                    new HostPort(address.host(), port),
                    listener.protocol().name()));
        }
        return new BrokerInfo(
                id, List.copyOf(endpoints), config.find(BrokerKeys.BROKER_RACK).orElse(null));
    }

    /** Hands over the partitions that it leads, leaves the cluster and syncs its logs. */
    @Override
    public synchronized void close() {
        while (!stopSteps.isEmpty()) {
            try {
                stopSteps.pop().run();
            } catch (RuntimeException e) {
                LOG.error("A step of the stop failed; going on with the others", e);
            }
        }
    }
}
