package dev.odradek.tools.acls;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** ACLs as Kafka's tool prints them, stray spaces included, but always in the same order. */
public final class AclReport {
    private static final Comparator<AclBinding> ORDER = Comparator.comparing(
                    (AclBinding acl) -> acl.pattern().resourceType())
            .thenComparing(acl -> acl.pattern().name())
            .thenComparing(acl -> acl.pattern().patternType())
            .thenComparing(acl -> acl.entry().principal())
            .thenComparing(acl -> acl.entry().host())
            .thenComparing(acl -> acl.entry().operation())
            .thenComparing(acl -> acl.entry().permissionType());

    /** One ACL in {@code --json}. */
    public record Row(
            ResourceType resourceType,
            String name,
            PatternType patternType,
            String principal,
            String host,
            AclOperation operation,
            AclPermissionType permissionType) {
        private Row(ResourcePattern pattern, AccessControlEntry entry) {
            this(
                    pattern.resourceType(),
                    pattern.name(),
                    pattern.patternType(),
                    entry.principal(),
                    entry.host(),
                    entry.operation(),
                    entry.permissionType());
        }
    }

    private AclReport() {}

    public static List<Row> rows(Collection<AclBinding> acls) {
        return acls.stream()
                .sorted(ORDER)
                .map(acl -> new Row(acl.pattern(), acl.entry()))
                .toList();
    }

    /** Each resource has a heading that starts with {@code verb}. */
    public static void print(PrintWriter out, String verb, Collection<AclBinding> acls) {
        acls.stream()
                .sorted(ORDER)
                .collect(Collectors.groupingBy(
                        AclBinding::pattern,
                        LinkedHashMap::new,
                        Collectors.mapping(AclBinding::entry, Collectors.toList())))
                .forEach((pattern, entries) ->
                        out.println(verb + " ACLs for resource `" + pattern + "`: " + lines(entries)));
    }

    public static String removalQuestion(ResourcePatternFilter filter, Collection<AccessControlEntry> entries) {
        String what = entries.isEmpty() ? "delete all ACLs for" : "remove ACLs: " + lines(entries) + " from";
        return "Are you sure you want to " + what + " resource filter `" + filter + "`? (y/n)";
    }

    private static String lines(Collection<AccessControlEntry> entries) {
        return entries.stream().map(entry -> "\t" + entry).collect(Collectors.joining("\n", "\n ", " \n"));
    }
}
