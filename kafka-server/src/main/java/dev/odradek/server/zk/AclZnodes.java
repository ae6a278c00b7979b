package dev.odradek.server.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.auth.AclNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.common.PathUtils;
import org.jspecify.annotations.Nullable;

/** Where Kafka keeps ACLs and the notices of their changes, and what these nodes hold. */
record AclZnodes(String root) {
    /**
     * A Kafka broker misses a change whose notice is removed before it has read it, so as many are kept as any client
     * can list.
     */
    private static final int MAX_NOTICES = 30_000;

    private static final int MAX_NAME_LENGTH = 4096;

    static final List<PatternType> PATTERN_TYPES = List.of(PatternType.LITERAL, PatternType.PREFIXED);
    static final List<ResourceType> RESOURCE_TYPES = AclNames.specific(ResourceType.values());

    /** Parents first. */
    List<String> skeleton() {
        List<String> nodes = new ArrayList<>(List.of(root + "/kafka-acl-extended"));
        for (PatternType patternType : PATTERN_TYPES) {
            nodes.add(notices(patternType).path());
            nodes.add(folder(patternType));
            RESOURCE_TYPES.forEach(type -> nodes.add(folder(patternType, type)));
        }
        return nodes;
    }

    private String folder(PatternType patternType) {
        return root + (patternType == PatternType.LITERAL ? "/kafka-acl" : "/kafka-acl-extended/prefixed");
    }

    String folder(PatternType patternType, ResourceType type) {
        return folder(patternType) + "/" + AclNames.of(type);
    }

    String path(ResourcePattern pattern) {
        return folder(pattern.patternType(), pattern.resourceType()) + "/" + pattern.name();
    }

    /** A resource's name is its node's, as it stands. */
    static boolean canName(String name) {
        try {
            PathUtils.validatePath("/" + name);
            return !name.isEmpty() && !name.contains("/") && name.length() <= MAX_NAME_LENGTH;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    Notices.Folder notices(PatternType patternType) {
        String name = patternType == PatternType.LITERAL ? "/kafka-acl-changes" : "/kafka-acl-extended-changes";
        return new Notices.Folder(root + name, "acl_changes_", MAX_NOTICES);
    }

    static byte[] notice(ResourcePattern pattern) {
        String type = pattern.resourceType().name();
        return pattern.patternType() == PatternType.LITERAL
                ? (type + ":" + pattern.name()).getBytes(UTF_8)
                : Json.object("version", 1, "resourceType", type, "name", pattern.name(), "patternType", "PREFIXED");
    }

    /** Throws IllegalArgumentException if the notice is malformed. */
    static ResourcePattern announced(PatternType patternType, String notice) {
        String[] typeAndName;
        if (patternType == PatternType.LITERAL) {
            typeAndName = notice.split(":", 2);
        } else {
            Json fields = Json.parse(notice);
            typeAndName = new String[] {
                fields.get("resourceType").text(), fields.get("name").text()
            };
        }
        if (typeAndName.length < 2 || !canName(typeAndName[1])) {
            throw new IllegalArgumentException("it names no resource");
        }
        return new ResourcePattern(AclNames.parse(ResourceType.values(), typeAndName[0]), typeAndName[1], patternType);
    }

    static byte[] encode(Collection<AccessControlEntry> entries) {
        return Json.object("acls", entries.stream().map(AclZnodes::fields).toList(), "version", 1);
    }

    private static Map<String, String> fields(AccessControlEntry entry) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("principal", entry.principal());
        fields.put("permissionType", AclNames.of(entry.permissionType()));
        fields.put("host", entry.host());
        fields.put("operation", AclNames.of(entry.operation()));
        return fields;
    }

    /** Throws IllegalArgumentException if any part of the node is malformed. */
    static Set<AccessControlEntry> decode(@Nullable Znode node) {
        if (node == null || node.text().isEmpty()) {
            return Set.of();
        }
        Json content = Json.parse(node.text());
        if (content.get("version").integer() != 1) {
            throw new IllegalArgumentException("its version is not 1");
        }
        return new LinkedHashSet<>(content.get("acls")
                .elements(acl -> new AccessControlEntry(
                        KafkaPrincipal.parse(acl.get("principal").text()).toString(),
                        acl.get("host").text(),
                        AclNames.parse(
                                AclOperation.values(), acl.get("operation").text()),
                        AclNames.parse(
                                AclPermissionType.values(),
                                acl.get("permissionType").text()))));
    }
}
