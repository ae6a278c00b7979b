package dev.odradek.tools.acls;

import static dev.odradek.common.acl.AclOperation.CREATE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.auth.AclNames;
import dev.odradek.server.auth.AclTable;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options that say who may do what, and from where. */
public final class EntryOptions {
    public static final List<String> NAMES = List.of(
            "--allow-principal",
            "--allow-host",
            "--deny-principal",
            "--deny-host",
            "--operation",
            "--producer",
            "--consumer",
            "--idempotent");

    @Option(names = "--allow-principal", paramLabel = "User:NAME", description = "Who may. 'User:*' is everyone.")
    List<String> allowed = new ArrayList<>();

    @Option(names = "--allow-host", paramLabel = "IP", description = "From where they may. By default from anywhere.")
    List<String> allowedHosts = new ArrayList<>();

    @Option(names = "--deny-principal", paramLabel = "User:NAME", description = "Who may not, whatever else allows it.")
    List<String> denied = new ArrayList<>();

    @Option(
            names = "--deny-host",
            paramLabel = "IP",
            description = "From where they may not. By default from anywhere.")
    List<String> deniedHosts = new ArrayList<>();

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description =
                    "All (the default), Read, Write, Create, Delete, Alter, Describe, ClusterAction, DescribeConfigs, AlterConfigs, IdempotentWrite, CreateTokens or DescribeTokens.")
    List<String> operations = new ArrayList<>();

    @Option(
            names = "--producer",
            description = "Write, Create and Describe on the topics; Write and Describe on the transactional ids.")
    boolean producer;

    @Option(names = "--consumer", description = "Read and Describe on the topics; Read on the groups.")
    boolean consumer;

    @Option(names = "--idempotent", description = "With --producer: IdempotentWrite on the cluster too.")
    boolean idempotent;

    /** The entries for each resource, which are none if no principal is named. */
    public Map<ResourcePatternFilter, Set<AccessControlEntry>> entriesFor(
            ResourceOptions resources, Consumer<String> warn) {
        check(resources);
        Set<ResourcePatternFilter> filters = resources.filters();
        if (idempotent) {
            filters.add(ResourceOptions.CLUSTER);
        }
        if (filters.isEmpty()) {
            throw new ToolException(
                    "Name a resource, with --topic, --group, --cluster, --transactional-id, --delegation-token or --user-principal.");
        }
        Map<ResourcePatternFilter, Set<AccessControlEntry>> entries = new LinkedHashMap<>();
        for (ResourcePatternFilter filter : filters) {
            List<AclOperation> wanted = producer || consumer ? ofRoles(filter.resourceType()) : typedOperations();
            if (wanted.isEmpty()) {
                warn.accept("This role needs nothing on " + filter + ", which is left as it is.");
            } else {
                Set<AccessControlEntry> own = new LinkedHashSet<>();
                own.addAll(combine(allowed, allowedHosts, wanted, AclPermissionType.ALLOW));
                own.addAll(combine(denied, deniedHosts, wanted, AclPermissionType.DENY));
                entries.put(filter, own);
            }
        }
        return entries;
    }

    /** Without these checks, a removal would take more than it names. */
    private void check(ResourceOptions resources) {
        boolean role = producer || consumer;
        refuseIf(allowed.isEmpty() && !allowedHosts.isEmpty(), "--allow-host needs --allow-principal.");
        refuseIf(denied.isEmpty() && !deniedHosts.isEmpty(), "--deny-host needs --deny-principal.");
        refuseIf(
                role && !(operations.isEmpty() && denied.isEmpty()),
                "--producer and --consumer choose the operations, and allow them. Leave out --operation and --deny-principal.");
        refuseIf(
                (role || !operations.isEmpty()) && allowed.isEmpty() && denied.isEmpty(),
                "Say whom this is about, with --allow-principal or --deny-principal.");
        refuseIf(producer && resources.topics.isEmpty(), "--producer needs --topic.");
        refuseIf(
                consumer && (resources.topics.isEmpty() || resources.groups.isEmpty()),
                "--consumer needs --topic and --group.");
        refuseIf(idempotent && !producer, "--idempotent only goes with --producer.");
    }

    private static void refuseIf(boolean wrong, String problem) {
        if (wrong) {
            throw new ToolException(problem);
        }
    }

    private List<AclOperation> typedOperations() {
        return operations.isEmpty()
                ? List.of(AclOperation.ALL)
                : operations.stream()
                        .map(name -> AclNames.parse(AclOperation.values(), name.strip()))
                        .toList();
    }

    private List<AclOperation> ofRoles(ResourceType type) {
        List<AclOperation> wanted = new ArrayList<>();
        if (producer) {
            wanted.addAll(
                    switch (type) {
                        case TOPIC -> List.of(WRITE, CREATE, DESCRIBE);
                        case TRANSACTIONAL_ID -> List.of(WRITE, DESCRIBE);
                        case CLUSTER -> idempotent ? List.of(IDEMPOTENT_WRITE) : List.of();
                        default -> List.of();
                    });
        }
        if (consumer) {
            wanted.addAll(
                    switch (type) {
                        case TOPIC -> List.of(READ, DESCRIBE);
                        case GROUP -> List.of(READ);
                        default -> List.of();
                    });
        }
        return wanted;
    }

    private static List<AccessControlEntry> combine(
            List<String> principals, List<String> hosts, List<AclOperation> operations, AclPermissionType permission) {
        List<AccessControlEntry> entries = new ArrayList<>();
        for (String principal : principals) {
            String checked = KafkaPrincipal.parse(principal.strip()).toString();
            for (String host : hosts.isEmpty() ? List.of(AclTable.ANY_HOST) : hosts) {
                operations.forEach(
                        operation -> entries.add(new AccessControlEntry(checked, host.strip(), operation, permission)));
            }
        }
        return entries;
    }
}
