package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Another row's load on brokers of its own, where 10,000 ACLs decide what the client and the followers may do. */
record AclsRow(ProduceRow load) implements Row {
    private static final int ACLS = 10_000;

    /** Apache Kafka writes ACLs one at a time, so a call with all of them would time out. */
    private static final int ACLS_PER_CALL = 500;

    private static final String CALLER = "User:ANONYMOUS";

    /** The brokers can start without ACLs. Nothing that the load touches stays without one. */
    private static final Map<String, Object> AUTHORIZER = Map.of(
            "authorizer.class.name", "kafka.security.authorizer.AclAuthorizer", "allow.everyone.if.no.acl.found", true);

    @Override
    public String name() {
        return load.name();
    }

    /** Only these keep their ACLs in ZooKeeper. */
    @Override
    public boolean runsOn(Implementation server) {
        return server != Implementation.APACHE_4;
    }

    @Override
    public List<Figure> measure(Trial trial) {
        ClusterPlan plan = trial.ownBrokers(3);
        AUTHORIZER.forEach(plan::with);
        Clients clients = trial.newBrokers(plan, Map.of());
        List<AclBinding> acls = acls();
        for (int from = 0; from < ACLS; from += ACLS_PER_CALL) {
            List<AclBinding> some = acls.subList(from, from + ACLS_PER_CALL);
            clients.admin(admin -> admin.createAcls(some).all());
        }
        Patience.await("the ACLs are in force")
                .untilAsserted(() -> assertThat(clients.admin(admin ->
                                        admin.describeAcls(AclBindingFilter.ANY).values())
                                .size())
                        .isEqualTo(ACLS));
        List<Figure> figures = load.measure(trial);
        trial.close();
        return figures;
    }

    private static List<AclBinding> acls() {
        List<AclBinding> acls = new ArrayList<>();
        acls.add(allow(CALLER, ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL));
        acls.add(allow(CALLER, ResourceType.TOPIC, "load-", PatternType.PREFIXED));
        for (int i = acls.size(); i < ACLS; i++) {
            String principal = i % 10 == 0 ? CALLER : "User:app-" + i % 100;
            acls.add(allow(
                    principal, ResourceType.TOPIC, "l" + i, i % 4 < 2 ? PatternType.LITERAL : PatternType.PREFIXED));
        }
        return acls;
    }

    private static AclBinding allow(String principal, ResourceType type, String name, PatternType patternType) {
        return new AclBinding(
                new ResourcePattern(type, name, patternType),
                new AccessControlEntry(principal, "*", AclOperation.ALL, AclPermissionType.ALLOW));
    }
}
