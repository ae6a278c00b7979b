package dev.odradek.tools.acls;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.auth.AclNames;
import dev.odradek.server.auth.AclTable;
import dev.odradek.server.auth.ResourceOperations;
import dev.odradek.tools.cli.ToolException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Turns the options of {@code --add} into ACLs, and points out those that would never match. */
public final class NewAcls {
    private NewAcls() {}

    public static List<AclBinding> of(
            Map<ResourcePatternFilter, Set<AccessControlEntry>> wanted, Consumer<String> warn) {
        List<AclBinding> acls = new ArrayList<>();
        wanted.forEach((filter, entries) -> {
            if (entries.isEmpty()) {
                throw new ToolException("Say whom this is about, with --allow-principal or --deny-principal.");
            }
            if (!filter.patternType().isSpecific()) {
                throw new ToolException("--add takes --resource-pattern-type literal or prefixed.");
            }
            ResourcePattern pattern =
                    new ResourcePattern(filter.resourceType(), requireNonNull(filter.name()), filter.patternType());
            entries.forEach(entry -> acls.add(new AclBinding(pattern, entry)));
        });
        acls.forEach(NewAcls::requireMeaningfulOperation);
        acls.stream().flatMap(acl -> doubts(acl).stream()).distinct().forEach(warn);
        return acls;
    }

    private static void requireMeaningfulOperation(AclBinding acl) {
        List<AclOperation> known = ResourceOperations.of(acl.pattern().resourceType());
        AclOperation operation = acl.entry().operation();
        if (operation != AclOperation.ALL && !known.contains(operation)) {
            throw new ToolException("A %s has no operation %s. Give All, or some of %s."
                    .formatted(
                            AclNames.of(acl.pattern().resourceType()),
                            AclNames.of(operation),
                            known.stream().map(AclNames::of).collect(Collectors.joining(", "))));
        }
    }

    private static List<String> doubts(AclBinding acl) {
        List<String> doubts = new ArrayList<>();
        String name = acl.pattern().name();
        boolean wildcard =
                name.equals(ResourcePattern.WILDCARD_RESOURCE) && acl.pattern().patternType() == PatternType.LITERAL;
        if (name.endsWith("*") && !wildcard) {
            doubts.add(
                    "The * in '" + name
                            + "' is an ordinary character. For a prefix, leave it out and give --resource-pattern-type prefixed.");
        }
        String principal = acl.entry().principal();
        if (!principal.startsWith(KafkaPrincipal.USER_TYPE + ":")) {
            doubts.add("No client is ever '" + principal + "': a client's principal starts with User:, in this case.");
        }
        String host = acl.entry().host();
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        if (address == null && !host.equals(AclTable.ANY_HOST)) {
            doubts.add("No client is ever at '" + host + "': a host is one IP address, not a name or a range.");
        } else if (address != null && !address.getHostAddress().equals(host)) {
            doubts.add("No client is ever at '" + host + "': write it as " + address.getHostAddress() + ".");
        }
        return doubts;
    }
}
