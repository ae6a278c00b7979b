package dev.odradek.common.acl;

import dev.odradek.common.resource.ResourcePatternFilter;
import org.jspecify.annotations.Nullable;

/** Selects ACLs, to be listed or removed. */
public record AclBindingFilter(ResourcePatternFilter patternFilter, AccessControlEntryFilter entryFilter) {
    public static final AclBindingFilter ANY =
            new AclBindingFilter(ResourcePatternFilter.ANY, AccessControlEntryFilter.ANY);

    public boolean matches(AclBinding binding) {
        return patternFilter.matches(binding.pattern()) && entryFilter.matches(binding.entry());
    }

    public boolean matchesAtMostOne() {
        return findIndefiniteField() == null;
    }

    /** Why the filter may match several ACLs, or null. */
    public @Nullable String findIndefiniteField() {
        return patternFilter.matchesAtMostOne()
                ? entryFilter.findIndefiniteField()
                : patternFilter.findIndefiniteField();
    }

    public boolean isUnknown() {
        return patternFilter.isUnknown() || entryFilter.isUnknown();
    }

    @Override
    public String toString() {
        return "(patternFilter=" + patternFilter + ", entryFilter=" + entryFilter + ")";
    }
}
