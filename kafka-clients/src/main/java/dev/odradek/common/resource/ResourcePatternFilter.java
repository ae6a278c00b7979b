package dev.odradek.common.resource;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** Selects {@link ResourcePattern}s. A null name selects all names. */
public record ResourcePatternFilter(
        ResourceType resourceType, @Nullable String name, PatternType patternType) {
    public static final ResourcePatternFilter ANY = new ResourcePatternFilter(ResourceType.ANY, null, PatternType.ANY);

    public boolean matches(ResourcePattern pattern) {
        if (resourceType != ResourceType.ANY && resourceType != pattern.resourceType()) {
            return false;
        }
        if (patternType != PatternType.MATCH) {
            return (patternType == PatternType.ANY || patternType == pattern.patternType())
                    && (name == null || name.equals(pattern.name()));
        }
        if (name == null) {
            return true;
        }
        return pattern.patternType() == PatternType.PREFIXED
                ? name.startsWith(pattern.name())
                : pattern.name().equals(name) || pattern.name().equals(ResourcePattern.WILDCARD_RESOURCE);
    }

    public boolean matchesAtMostOne() {
        return findIndefiniteField() == null;
    }

    /** Why the filter may match several patterns, or null. */
    public @Nullable String findIndefiniteField() {
        if (resourceType == ResourceType.ANY || resourceType.isUnknown()) {
            return "The resource type is " + resourceType;
        }
        if (name == null) {
            return "The resource name is null";
        }
        return patternType.isSpecific() ? null : "The pattern type is " + patternType;
    }

    public boolean isUnknown() {
        return resourceType.isUnknown() || patternType.isUnknown();
    }

    @Override
    public String toString() {
        return "ResourcePattern(resourceType=" + resourceType + ", name=" + requireNonNullElse(name, "<any>")
                + ", patternType=" + patternType + ")";
    }
}
