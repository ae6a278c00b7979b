package dev.odradek.tools.mirror;

import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What to mirror, and how.
 *
 * @param skipRefused whether to go on past a record that the target refuses
 */
public record MirrorPlan(
        Pattern topics,
        MirrorSettings settings,
        int streams,
        long commitIntervalMs,
        boolean skipRefused,
        Consumer<String> warn) {
    boolean keepsPartitions() {
        return !settings.hasPartitioner();
    }
}
