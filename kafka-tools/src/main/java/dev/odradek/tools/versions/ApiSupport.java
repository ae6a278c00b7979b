package dev.odradek.tools.versions;

import org.jspecify.annotations.Nullable;

/**
 * The versions of one API that a broker serves, which are null if it serves none.
 *
 * @param name null for an API that is newer than Kafka 3.9
 * @param usableVersion the one that a client of Kafka 3.9 would choose, if there is any
 */
public record ApiSupport(
        int key,
        @Nullable String name,
        @Nullable Integer minVersion,
        @Nullable Integer maxVersion,
        @Nullable Integer usableVersion) {

    /** As Kafka's tool prints it. */
    public String line() {
        if (minVersion == null) {
            return name + "(" + key + "): UNSUPPORTED";
        }
        String range = "(" + key + "): " + minVersion + (minVersion.equals(maxVersion) ? "" : " to " + maxVersion);
        if (name == null) {
            return "UNKNOWN" + range;
        }
        return name
                + range
                + (usableVersion == null ? " [unusable: node too new]" : " [usable: " + usableVersion + "]");
    }
}
