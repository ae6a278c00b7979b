package dev.odradek.server.zk;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.AclTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ACLs in ZooKeeper, and a table that follows them. Thread-safe. Calls block, and throw a {@link ZkException} if
 * ZooKeeper stays away for the connection timeout. A change is in the table by the time that its call returns.
 */
public final class AclStore {
    private static final Logger LOG = LoggerFactory.getLogger(AclStore.class);

    /** What a malformed node counts as, since it may have held denials. Removing this entry removes the node. */
    private static final AccessControlEntry LOCKED =
            new AccessControlEntry(AclTable.EVERYONE, AclTable.ANY_HOST, AclOperation.ALL, AclPermissionType.DENY);

    private final ZkClient zk;
    private final Session session;
    private final AclZnodes znodes;
    private final AclWriter writer;
    private final AclTable table = new AclTable();
    private final List<Notices> notices = new ArrayList<>();

    private AclStore(ZkClient zk) {
        this.zk = zk;
        this.session = zk.session();
        this.znodes = new AclZnodes(session.paths().root());
        this.writer = new AclWriter(zk, znodes);
    }

    /** Creates the folders that are missing and returns once every ACL is loaded, or throws a StartupException. */
    public static AclStore follow(ZkClient zk) {
        AclStore store = new AclStore(zk);
        zk.atStart(() -> zk.createMissing(store.znodes.skeleton()));
        for (PatternType type : AclZnodes.PATTERN_TYPES) {
            store.notices.add(Notices.follow(
                    zk, store.znodes.notices(type), arrived -> store.onNotices(type, arrived), store::loadAll));
        }
        LOG.info("Loaded the ACLs of {} resources", zk.atStart(store::loadAll));
        return store;
    }

    public AclTable table() {
        return table;
    }

    /** Includes every change that is complete by now. While ZooKeeper is away, it is what is in force. */
    public List<AclBinding> describe(AclBindingFilter filter) {
        try {
            notices.forEach(Notices::readNew);
        } catch (ZkException e) {
            LOG.debug("The notices are left to the watch", e);
        }
        return table.matching(filter);
    }

    /** Returns why those ACLs that were refused were. One that exists already is not an error. */
    public Map<AclBinding, RefusedException> add(Collection<AclBinding> acls) {
        Map<AclBinding, RefusedException> refusals = new HashMap<>();
        Map<ResourcePattern, List<AccessControlEntry>> additions = new LinkedHashMap<>();
        for (AclBinding acl : acls) {
            try {
                validate(acl);
                additions
                        .computeIfAbsent(acl.pattern(), unused -> new ArrayList<>())
                        .add(acl.entry());
            } catch (IllegalArgumentException e) {
                refusals.put(acl, new RefusedException(ErrorCode.INVALID_REQUEST, String.valueOf(e.getMessage())));
            }
        }
        writer.edit(additions.keySet(), (pattern, node) -> {
                    Set<AccessControlEntry> entries = new LinkedHashSet<>(intactEntries(pattern, node));
                    return entries.addAll(requireNonNull(additions.get(pattern))) ? entries : null;
                })
                .forEach((pattern, refusal) -> requireNonNull(additions.get(pattern))
                        .forEach(entry -> refusals.put(new AclBinding(pattern, entry), refusal)));
        zk.patiently(() -> load(additions.keySet()));
        return refusals;
    }

    private static void validate(AclBinding acl) {
        String name = acl.pattern().name();
        if (acl.isUnknown()) {
            throw new IllegalArgumentException("The ACL has a type or an operation that this broker does not know.");
        }
        if (acl.pattern().resourceType() == ResourceType.CLUSTER && !name.equals(Access.CLUSTER)) {
            throw new IllegalArgumentException("The cluster's name in an ACL is always " + Access.CLUSTER + ".");
        }
        if (!AclZnodes.canName(name)) {
            throw new IllegalArgumentException(
                    "An ACL's resource name becomes a znode's. It cannot be empty, '.', '..' or very long, nor have a slash, a control character or an emoji. Use a prefix that ends before it.");
        }
        KafkaPrincipal.parse(acl.entry().principal());
    }

    /** To add to a malformed node would overwrite what it was meant to say. */
    private Set<AccessControlEntry> intactEntries(ResourcePattern pattern, @Nullable Znode node) {
        try {
            return AclZnodes.decode(node);
        } catch (IllegalArgumentException e) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST, malformed(pattern, e));
        }
    }

    /** For each filter, the ACLs that it was the first to match. They are all gone. */
    public List<List<AclBinding>> remove(List<AclBindingFilter> filters) {
        zk.patiently(() -> {
            notices.forEach(Notices::readNew);
            return table;
        });
        Map<ResourcePattern, Set<AccessControlEntry>> removals = new LinkedHashMap<>();
        List<List<AclBinding>> matches = new ArrayList<>();
        for (AclBindingFilter filter : filters) {
            List<AclBinding> first = new ArrayList<>();
            for (AclBinding acl : table.matching(filter)) {
                if (removals.computeIfAbsent(acl.pattern(), unused -> new HashSet<>())
                        .add(acl.entry())) {
                    first.add(acl);
                }
            }
            matches.add(first);
        }
        Map<ResourcePattern, RefusedException> refusals = writer.edit(removals.keySet(), (pattern, node) -> {
            Set<AccessControlEntry> entries = new LinkedHashSet<>(entriesInForce(pattern, node));
            return entries.removeAll(requireNonNull(removals.get(pattern))) ? entries : null;
        });
        zk.patiently(() -> load(removals.keySet()));
        if (!refusals.isEmpty()) {
            throw refusals.values().iterator().next();
        }
        return matches;
    }

    private void onNotices(PatternType type, List<Znode> arrived) {
        Set<ResourcePattern> changed = new LinkedHashSet<>();
        for (Znode notice : arrived) {
            try {
                changed.add(AclZnodes.announced(type, notice.text()));
            } catch (IllegalArgumentException e) {
                LOG.warn("Reading all ACLs again, since the notice {} is malformed: {}", notice.path(), e.getMessage());
                loadAll();
                return;
            }
        }
        load(changed);
    }

    private synchronized int loadAll() {
        session.catchUp();
        Set<ResourcePattern> patterns = new LinkedHashSet<>(table.patterns());
        for (PatternType patternType : AclZnodes.PATTERN_TYPES) {
            for (ResourceType type : AclZnodes.RESOURCE_TYPES) {
                session.children(znodes.folder(patternType, type))
                        .forEach(name -> patterns.add(new ResourcePattern(type, name, patternType)));
            }
        }
        return load(patterns);
    }

    /** Reads and applies under one lock, so that an older reading never replaces a newer. Returns the table's size. */
    private synchronized int load(Collection<ResourcePattern> patterns) {
        session.catchUp();
        Map<String, Znode> nodes =
                session.read(patterns.stream().map(znodes::path).toList());
        Map<ResourcePattern, Set<AccessControlEntry>> fresh = new LinkedHashMap<>();
        patterns.forEach(pattern -> fresh.put(pattern, entriesInForce(pattern, nodes.get(znodes.path(pattern)))));
        fresh.forEach(table::put);
        return table.patterns().size();
    }

    private Set<AccessControlEntry> entriesInForce(ResourcePattern pattern, @Nullable Znode node) {
        try {
            return AclZnodes.decode(node);
        } catch (IllegalArgumentException e) {
            LOG.error("{}", malformed(pattern, e));
            return Set.of(LOCKED);
        }
    }

    private String malformed(ResourcePattern pattern, IllegalArgumentException cause) {
        return "The znode " + znodes.path(pattern) + " is malformed: " + cause.getMessage()
                + ". It denies everything to all but super users. Remove the resource's ACLs with kafka-acls.sh --remove, and add them again.";
    }
}
