package dev.odradek.server.auth;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ACLs in force. Any thread may read, without a lock; one at a time may write. */
public final class AclTable {
    public static final String EVERYONE = "User:*";
    public static final String ANY_HOST = "*";

    /** One pattern's entries, by principal. Never changed, and never empty. */
    record Entries(Map<String, List<AccessControlEntry>> byPrincipal) {
        List<AccessControlEntry> of(String principal) {
            return byPrincipal.getOrDefault(principal, List.of());
        }
    }

    private final Map<ResourcePattern, Entries> entries = new ConcurrentHashMap<>();
    private final Map<String, Set<ResourcePattern>> patternsByPrincipal = new ConcurrentHashMap<>();

    /** The lengths that a prefix has ever had, which are the only ones worth looking up. Replaced, never changed. */
    private volatile BitSet prefixLengths = new BitSet();

    private final AtomicLong version = new AtomicLong();

    /** Rises after each change. What is worked out after reading it holds for as long as it stays the same. */
    long version() {
        return version.get();
    }

    /** Replaces the entries of a pattern. */
    public void put(ResourcePattern pattern, Collection<AccessControlEntry> replacement) {
        Entries fresh = new Entries(replacement.stream().collect(Collectors.groupingBy(AccessControlEntry::principal)));
        if (pattern.patternType() == PatternType.PREFIXED
                && !prefixLengths.get(pattern.name().length())) {
            BitSet lengths = (BitSet) prefixLengths.clone();
            lengths.set(pattern.name().length());
            prefixLengths = lengths;
        }
        Entries old = replacement.isEmpty() ? entries.remove(pattern) : entries.put(pattern, fresh);
        for (String principal : fresh.byPrincipal.keySet()) {
            patternsByPrincipal
                    .computeIfAbsent(principal, unused -> ConcurrentHashMap.newKeySet(1))
                    .add(pattern);
        }
        for (String principal : old == null ? Set.<String>of() : old.byPrincipal.keySet()) {
            if (fresh.of(principal).isEmpty()) {
                patternsByPrincipal.computeIfPresent(principal, (unused, patterns) -> {
                    patterns.remove(pattern);
                    return patterns.isEmpty() ? null : patterns;
                });
            }
        }
        version.incrementAndGet();
    }

    public Set<ResourcePattern> patterns() {
        return Collections.unmodifiableSet(entries.keySet());
    }

    public List<AclBinding> matching(AclBindingFilter filter) {
        List<AclBinding> found = new ArrayList<>();
        for (ResourcePattern pattern : candidates(filter)) {
            Entries held = entries.get(pattern);
            if (held != null && filter.patternFilter().matches(pattern)) {
                String principal = filter.entryFilter().principal();
                (principal == null ? held.byPrincipal.values() : List.of(held.of(principal)))
                        .stream()
                                .flatMap(List::stream)
                                .filter(filter.entryFilter()::matches)
                                .forEach(entry -> found.add(new AclBinding(pattern, entry)));
            }
        }
        return found;
    }

    private Collection<ResourcePattern> candidates(AclBindingFilter filter) {
        String name = filter.patternFilter().name();
        String principal = filter.entryFilter().principal();
        ResourceType type = filter.patternFilter().resourceType();
        if (name != null && type != ResourceType.ANY) {
            return patternsFor(type, name);
        }
        return principal == null ? entries.keySet() : patternsOf(principal);
    }

    /** Every pattern that applies to the resource and has entries, among some that have none. */
    List<ResourcePattern> patternsFor(ResourceType type, String name) {
        List<ResourcePattern> patterns = new ArrayList<>();
        patterns.add(new ResourcePattern(type, name, PatternType.LITERAL));
        if (!name.equals(ResourcePattern.WILDCARD_RESOURCE)) {
            patterns.add(new ResourcePattern(type, ResourcePattern.WILDCARD_RESOURCE, PatternType.LITERAL));
        }
        BitSet lengths = prefixLengths;
        for (int end = lengths.previousSetBit(name.length()); end >= 0; end = lengths.previousSetBit(end - 1)) {
            patterns.add(new ResourcePattern(type, name.substring(0, end), PatternType.PREFIXED));
        }
        return patterns;
    }

    /** The patterns that have an entry with exactly this principal. */
    Set<ResourcePattern> patternsOf(String principal) {
        return patternsByPrincipal.getOrDefault(principal, Set.of());
    }

    @Nullable
    Entries entriesOf(ResourcePattern pattern) {
        return entries.get(pattern);
    }
}
