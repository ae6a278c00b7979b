package dev.odradek.tests.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.acl.AclOperation.ALL;
import static org.apache.kafka.common.acl.AclPermissionType.ALLOW;
import static org.apache.kafka.common.resource.PatternType.LITERAL;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Listener;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Mechanism;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.resource.ResourcePattern;

/** A new topic on a shared secure broker that one user alone may use, so that a record in it shows who logged in. */
final class Visitor implements AutoCloseable {
    static final String NAME = "visitor";

    final String topic = "visited-" + UUID.randomUUID();

    private final Cluster cluster;
    private final AclBinding permission = new AclBinding(
            new ResourcePattern(TOPIC, topic, LITERAL), new AccessControlEntry("User:" + NAME, "*", ALL, ALLOW));

    Visitor(Implementation broker) {
        cluster = Cluster.sharedSecure(broker);
        cluster.clients().admin(admin -> admin.createAcls(List.of(permission)).all());
        cluster.clients().createTopic(topic, 1);
    }

    /** By certificate, and by each mechanism with and without TLS. */
    static List<Login> logins() {
        List<Login> logins = new ArrayList<>(List.of(Login.of(Listener.SSL, NAME)));
        for (Mechanism mechanism : Mechanism.values()) {
            logins.add(Login.of(Listener.SASL_SSL, mechanism, NAME));
            logins.add(Login.of(Listener.SASL_PLAINTEXT, mechanism, NAME));
        }
        return logins;
    }

    /** All that a client needs. */
    Map<String, Object> settings(Login login) {
        return cluster.clients(login).with(Map.of());
    }

    List<String> storedValues() {
        return cluster.clients().readAll(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    @Override
    public void close() {
        cluster.clients()
                .admin(admin -> admin.deleteAcls(List.of(permission.toFilter())).all());
        cluster.clients().admin(admin -> admin.deleteTopics(List.of(topic)).all());
    }
}
