package dev.odradek.server;

import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.Security;
import dev.odradek.network.Transport;
import dev.odradek.server.api.Dispatcher;
import dev.odradek.server.auth.AclAuthorizer;
import dev.odradek.server.auth.Authorizer;
import dev.odradek.server.config.AclKeys;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.controller.ControlledShutdown;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.failover.FailureDetector;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.ControllerLink;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Utilisation;
import dev.odradek.server.monitor.BrokerState;
import dev.odradek.server.monitor.Monitoring;
import dev.odradek.server.network.Gate;
import dev.odradek.server.network.ServerSockets;
import dev.odradek.server.preflight.Preflight;
import dev.odradek.server.quota.Quotas;
import dev.odradek.server.quota.StoredQuotas;
import dev.odradek.server.token.DelegationTokens;
import dev.odradek.server.zk.AclStore;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.Evictions;
import dev.odradek.server.zk.IdWitness;
import dev.odradek.server.zk.SessionMetrics;
import dev.odradek.server.zk.StoredBrokerSettings;
import dev.odradek.server.zk.Tombstones;
import dev.odradek.server.zk.ZkClient;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

    /** Who may connect, and what they may do. {@code acls} is null without an authorizer. */
    private record Access(
            Gate.Source gates,
            Authorizer authorizer,
            @Nullable AclStore acls,
            Optional<DelegationTokens> tokens) {}

    private final BrokerConfig config;
    private final StopSteps onStop;
    private final MetadataCache metadata = new MetadataCache();
    private final Metrics metrics = new Metrics();
    private final EventLoopGroup loops;
    private final ServerSockets sockets;
    private final Monitoring monitoring;
    private final ZkClient zk;
    private LongSupplier epoch = () -> -1;

    /** Binds the ports and connects to ZooKeeper. Writes nothing there or to a disk. */
    private Broker(BrokerConfig config, StopSteps onStop) {
        this.config = config;
        this.onStop = onStop;
        loops = Transport.eventLoops(
                "network", config.get(BrokerKeys.NUM_NETWORK_THREADS), Utilisation.ofLoops(metrics));
        onStop.first(() -> loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly());
        sockets = ServerSockets.bind(config, loops);
        monitoring = new Monitoring(config, metrics, loops);
        onStop.last(monitoring::close);
        zk = ZkClient.open(config, Duration.ofMillis(config.zooKeeperConnectionTimeoutMs()));
        onStop.first(zk::close);
        monitoring.watch(new SessionMetrics(zk, metrics));
    }

    /**
     * Returns once the broker is registered, or throws a StartupException with all that it took let go again.
     *
     * @param onFatal hears, on any thread, why the broker must end at once and without a clean stop
     */
    public static Broker start(BrokerConfig config, Consumer<String> onFatal) {
        StopSteps onStop = new StopSteps();
        try {
            Broker broker = new Broker(config, onStop);
            Preflight.beforeStart(config, broker.zk);
            broker.start(onFatal);
            return broker;
        } catch (RuntimeException e) {
            onStop.run();
            throw e;
        }
    }

    private void start(Consumer<String> onFatal) {
        LogStore logs = LogStore.lock(config);
        onStop.last(() -> logs.close(epoch.getAsLong()));
        Membership member = Membership.prepare(config, zk, logs, sockets, metrics, onFatal);
        onStop.first(member.lease()::close);
        epoch = member::epoch;

        ConfigStore configs = StoredBrokerSettings.follow(zk, config, member.id());
        // Only now, since ZooKeeper may hold the stores, their passwords and who must show a certificate.
        ListenerSecurity security = new ListenerSecurity(config);
        onStop.last(security::close);
        Security toControl = security.toward(config.controlListener());
        Controller controller = new Controller(config, member.id(), zk, loops, toControl);
        Access access = loadAccess(security, configs, controller);

        Tombstones tombstones = new Tombstones(zk, member.id());
        loadLogs(logs, member, tombstones, onFatal);

        ControllerLink toController = linkToController(member, toControl);
        Quotas quotas = new Quotas(config);
        new StoredQuotas(configs).applyTo(quotas);
        Services services = new Services(
                new Services.Foundation(config, metadata, metrics, loops, onStop),
                member,
                new Services.Stores(logs, configs, tombstones),
                security.toward(config.interBrokerListener()),
                toController);
        services.startAdmin(controller, access.acls, access.tokens);
        monitoring.watch(services.startData());
        onStop.first(sockets::close);

        member.register();
        Dispatcher dispatcher = new Dispatcher(services.handlers(), quotas);
        sockets.serve(security.tls(), access.gates, dispatcher, access.authorizer, quotas::connectionRate, metrics);
        standForController(controller, member, logs);
        enterService(member, toController, toControl);
    }

    private Access loadAccess(ListenerSecurity security, ConfigStore configs, Controller controller) {
        AclStore acls = config.get(AclKeys.AUTHORIZER_CLASS_NAME).isEmpty() ? null : AclStore.follow(zk);
        Authorizer authorizer = acls == null ? Authorizer.NONE : new AclAuthorizer(config, acls.table());
        onStop.first(authorizer::close);
        Optional<DelegationTokens> tokens = DelegationTokens.load(config, zk, controller::isActive);
        tokens.ifPresent(loaded -> onStop.first(loaded::close));
        return new Access(security.gates(zk, configs, tokens, metrics), authorizer, acls, tokens);
    }

    private void loadLogs(LogStore logs, Membership member, Tombstones tombstones, Consumer<String> onFatal) {
        monitoring.enter(BrokerState.RECOVERY);
        logs.formerLogs().deleteBeforeLoading(tombstones.deletedAtStart());
        logs.setFormerEpoch(member.registration().formerEpoch(member.id()));
        logs.load(member.id(), member.clusterId());
        logs.report(metrics);
        logs.onFailure(failure -> onFatal.accept("Every directory in log.dirs has failed: " + failure
                + ". Repair the disk, and start the broker again."));
    }

    private ControllerLink linkToController(Membership member, Security toControl) {
        return new ControllerLink(
                metadata,
                loops.next(),
                config.controlListener(),
                ConnectionOptions.of("broker-" + member.id(), toControl),
                config.get(BrokerKeys.CONTROLLER_SOCKET_TIMEOUT_MS));
    }

    private void standForController(Controller controller, Membership member, LogStore logs) {
        controller.report(metrics);
        controller.consult(new IdWitness(member.id(), metadata::topicIdOf, logs::topicIdOf));
        controller.start();
        onStop.first(controller::close);
    }

    /** From here on, a stop begins by handing over the partitions that this broker leads. */
    private void enterService(Membership member, ControllerLink toController, Security toControl) {
        int id = member.id();
        onStop.first(member.registration()::announceStop);
        onStop.first(() -> monitoring.enter(BrokerState.SHUTTING_DOWN));
        onStop.first(new ControlledShutdown(config, id, epoch, toController)::run);
        Evictions evictions = member.evictions();
        if (evictions != null) {
            onStop.first(
                    FailureDetector.start(id, evictions, config.controlListener(), toControl, loops.next())::close);
        }
        onStop.first(() -> monitoring.enter(BrokerState.PENDING_CONTROLLED_SHUTDOWN));
        monitoring.enter(BrokerState.RUNNING);
        metadata.when(view -> view.brokers().containsKey(id), Long.MAX_VALUE)
                .thenRun(() -> LOG.info(
                        "Broker {} started at {} in cluster {}",
                        id,
                        member.self().endpoints(),
                        member.clusterId()));
    }

    /** The first view of the cluster that satisfies {@code condition}. A broker serves once its view lists it. */
    public CompletableFuture<ClusterView> when(Predicate<ClusterView> condition, long timeoutMs) {
        return metadata.when(condition, timeoutMs);
    }

    /** Hands over the partitions that it leads, leaves the cluster and syncs its logs. */
    @Override
    public void close() {
        onStop.run();
    }
}
