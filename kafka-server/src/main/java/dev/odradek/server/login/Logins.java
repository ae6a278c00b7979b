package dev.odradek.server.login;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Settings;
import dev.odradek.network.FrameDecoder;
import dev.odradek.security.ClientLogin;
import dev.odradek.security.sasl.Scram;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.Listener;
import dev.odradek.server.config.LoginKeys;
import dev.odradek.server.login.SaslListener.Offer;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.network.Gate;
import dev.odradek.server.support.Findings;
import dev.odradek.server.support.Threads;
import dev.odradek.server.token.DelegationTokens;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.SaltKey;
import dev.odradek.server.zk.ZkClient;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A broker's SASL listeners, with the mechanisms that each offers. */
public final class Logins implements Gate.Source, AutoCloseable {
    private static final int THREADS_FOR_A_MECHANISM = 4;

    private final Map<String, SaslListener> listeners = new HashMap<>();
    private final List<Offer> offers = new ArrayList<>();
    private final Stores stores;
    private ScramServer.@Nullable Sources scram;

    /** Where SCRAM finds its credentials. */
    public record Stores(ZkClient zk, ConfigStore configs, Optional<DelegationTokens> tokens) {}

    /** Returns with all credentials loaded. Throws a ConfigException for settings that cannot work. */
    public Logins(BrokerConfig config, Stores stores, Metrics metrics) {
        this.stores = stores;
        try {
            for (Listener listener : config.listeners()) {
                if (listener.protocol().usesSasl()) {
                    listeners.put(listener.name(), open(config, listener.name(), metrics));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Sets up and closes again all of a SASL listener that needs no credentials from ZooKeeper. */
    public static void tryOut(BrokerConfig config, String listener, Findings findings) {
        if (List.of(config.interBrokerListener(), config.controlListener()).contains(listener)) {
            findings.attempt(() -> toward(config, listener).close());
        }
        findings.attempt(() -> mechanismsOf(config, listener)
                .forEach(name -> findings.attempt(() -> {
                    MechanismSettings settings = new MechanismSettings(config, listener, name);
                    ServerMechanisms.tryOut(settings.mechanism, settings.forServer());
                })));
    }

    private static List<String> mechanismsOf(BrokerConfig config, String listener) {
        List<String> enabled = config.listenerSettings(listener).get(LoginKeys.ENABLED_MECHANISMS);
        if (enabled.isEmpty()) {
            throw new ConfigException(
                    "Nobody could log in to the listener " + listener + ". Set " + LoginKeys.ENABLED_MECHANISMS);
        }
        return enabled;
    }

    /** How this broker logs in to the other brokers' listeners of this name. */
    public static ClientLogin toward(BrokerConfig config, String listener) {
        Settings settings = config.listenerSettings(listener);
        String mechanism = settings.get(LoginKeys.INTER_BROKER_MECHANISM);
        List<String> enabled = settings.get(LoginKeys.ENABLED_MECHANISMS);
        if (!enabled.contains(mechanism)) {
            throw new ConfigException(
                    LoginKeys.INTER_BROKER_MECHANISM + " is " + mechanism + ", but the listener " + listener
                            + " has only " + enabled + " in " + LoginKeys.ENABLED_MECHANISMS + ". Change one of them");
        }
        return new MechanismSettings(config, listener, mechanism).forClient();
    }

    private SaslListener open(BrokerConfig config, String listener, Metrics metrics) {
        Settings settings = config.listenerSettings(listener);
        Map<String, Offer> offered = new LinkedHashMap<>();
        for (String mechanism : mechanismsOf(config, listener)) {
            offered.computeIfAbsent(mechanism, name -> offer(new MechanismSettings(config, listener, name)));
        }
        return new SaslListener(
                offered,
                settings.get(LoginKeys.MAX_RECEIVE_BYTES),
                settings.get(BrokerKeys.SOCKET_REQUEST_MAX_BYTES),
                settings.get(LoginKeys.LOGIN_TIMEOUT_MS),
                settings.get(LoginKeys.FAILURE_DELAY_MS),
                new LoginLog(listener, metrics));
    }

    private Offer offer(MechanismSettings settings) {
        long maxReauthMs = settings.maxReauthMs();
        Offer offer = new Offer(
                settings.mechanism.toString(),
                new ServerMechanisms(this::scramSources).create(settings.mechanism, settings.forServer()),
                Threads.pool("login", THREADS_FOR_A_MECHANISM),
                maxReauthMs);
        offers.add(offer);
        return offer;
    }

    private ScramServer.Sources scramSources() {
        if (scram == null) {
            ScramUsers users = ScramUsers.follow(stores.configs);
            byte[] saltKey = SaltKey.agree(stores.zk, Scram.randomText());
            ScramAccounts tokens = stores.tokens
                    .<ScramAccounts>map(all -> new TokenAccounts(all, saltKey))
                    .orElse(ScramAccounts.NONE);
            scram = new ScramServer.Sources(users, tokens, saltKey, users::usualIterations);
        }
        return scram;
    }

    @Override
    public Gate gateFor(String listener, Channel channel, FrameDecoder decoder) {
        SaslListener sasl = listeners.get(listener);
        return sasl == null ? Gate.OPEN : Login.begin(sasl, channel, decoder);
    }

    @Override
    public void close() {
        for (Offer offer : offers) {
            offer.threads().shutdownNow();
            offer.mechanism().close();
        }
    }
}
