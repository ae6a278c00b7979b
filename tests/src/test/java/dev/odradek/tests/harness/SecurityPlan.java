package dev.odradek.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.kafka.common.security.scram.internals.ScramCredentialUtils;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** A cluster's listeners, of which brokers use the first, and the settings and znodes that they need. */
record SecurityPlan(List<Listener> listeners, boolean authorizer) {
    static final SecurityPlan NONE = new SecurityPlan(List.of(Listener.PLAINTEXT), false);

    private static final int SCRAM_ITERATIONS = 4096;

    Login admin() {
        return Login.of(listeners.get(0), Login.ADMIN);
    }

    Map<String, Object> brokerSettings() {
        Map<String, Object> settings = new HashMap<>();
        if (!listeners.equals(NONE.listeners)) {
            settings.put("inter.broker.listener.name", listeners.get(0));
            settings.put(
                    "listener.security.protocol.map",
                    listeners.stream().map(each -> each + ":" + each.protocol()).collect(joining(","))
                            + ",CONTROLLER:PLAINTEXT");
        }
        if (listeners.stream().anyMatch(Listener::hasTls)) {
            addTls(settings);
        }
        listeners.stream().filter(Listener::hasSasl).forEach(listener -> addSasl(listener, settings));
        if (authorizer) {
            settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
            settings.put("super.users", "User:" + Login.ADMIN);
        }
        return settings;
    }

    private static void addTls(Map<String, Object> settings) {
        Login.of(Listener.SSL, Login.BROKER).settings().forEach(settings::put);
        settings.remove("security.protocol");
        settings.put("listener.name.ssl.ssl.client.auth", "required");
        settings.put("ssl.principal.mapping.rules", "RULE:^CN=([^,]*).*$/$1/");
    }

    private static void addSasl(Listener listener, Map<String, Object> settings) {
        settings.put(
                "sasl.enabled.mechanisms",
                Arrays.stream(Mechanism.values()).map(Mechanism::saslName).collect(joining(",")));
        settings.put("sasl.mechanism.inter.broker.protocol", Mechanism.PLAIN.saslName());
        String plainUsers = Stream.concat(Login.USERS.stream(), Login.NUMBERED_USERS.stream())
                .map(user -> "user_%s=\"%s\"".formatted(user, Login.passwordOf(user)))
                .collect(joining(" "));
        for (Mechanism mechanism : Mechanism.values()) {
            String prefix = ("listener.name." + listener + "." + mechanism.saslName()).toLowerCase(Locale.ROOT);
            settings.put(
                    prefix + ".sasl.jaas.config",
                    mechanism.jaasEntry(
                            Login.BROKER,
                            Login.passwordOf(Login.BROKER),
                            mechanism == Mechanism.PLAIN ? plainUsers : ""));
            if (listener == Listener.SHORT_SESSIONS) {
                settings.put(prefix + ".connections.max.reauth.ms", Listener.SHORT_SESSION_MS);
            }
        }
    }

    /** Writes the SCRAM users and the brokers' ACL as Apache Kafka's tools would, before any broker runs. */
    void fill(ZooKeepers zooKeepers) {
        Map<String, String> znodes = new HashMap<>();
        if (listeners.stream().anyMatch(Listener::hasSasl)) {
            Login.USERS.forEach(user -> znodes.put("/config/users/" + user, scramCredentials(user)));
        }
        if (authorizer) {
            znodes.put("/kafka-acl/Cluster/kafka-cluster", """
                    {"version":1,"acls":[{"principal":"User:%s","permissionType":"Allow",\
                    "operation":"ClusterAction","host":"*"}]}""".formatted(Login.BROKER));
        }
        if (!znodes.isEmpty()) {
            create(znodes, zooKeepers.connectString());
        }
    }

    private static void create(Map<String, String> znodes, String connectString) {
        try (CuratorFramework client = CuratorFrameworkFactory.newClient(connectString, new RetryNTimes(10, 100))) {
            client.start();
            for (var znode : znodes.entrySet()) {
                client.create()
                        .idempotent()
                        .creatingParentsIfNeeded()
                        .forPath(znode.getKey(), znode.getValue().getBytes(UTF_8));
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static String scramCredentials(String user) {
        return Stream.of(ScramMechanism.values())
                .map(mechanism -> "\"%s\":\"%s\"".formatted(mechanism.mechanismName(), credential(mechanism, user)))
                .collect(joining(",", "{\"version\":1,\"config\":{", "}}"));
    }

    private static String credential(ScramMechanism mechanism, String user) {
        try {
            return ScramCredentialUtils.credentialToString(
                    new ScramFormatter(mechanism).generateCredential(Login.passwordOf(user), SCRAM_ITERATIONS));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
