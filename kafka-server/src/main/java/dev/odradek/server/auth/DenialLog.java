package dev.odradek.server.auth;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Collects denials for a second and then writes them on another thread, each with a count. Clients choose how many
 * there are and what they name, so the lines of one second are bounded in number and length. Thread-safe.
 */
final class DenialLog {
    static final int MAX_LINES = 200;

    /** Leaves room for the others while one client floods the log. */
    static final int MAX_LINES_PER_CALLER = 20;

    private static final int MAX_NAME_LENGTH = 255;

    private record Caller(String principal, String host) {}

    private record Attempt(AclOperation operation, ResourceType type, String name) {}

    private static final class Interval {
        private final Map<Caller, Map<Attempt, Long>> counts = new LinkedHashMap<>();
        private int lines;
        private long unlisted;

        void add(Caller caller, Attempt attempt) {
            Map<Attempt, Long> own = counts.getOrDefault(caller, Map.of());
            if (!own.containsKey(attempt)) {
                if (lines == MAX_LINES || own.size() == MAX_LINES_PER_CALLER) {
                    unlisted++;
                    return;
                }
                lines++;
            }
            counts.computeIfAbsent(caller, unused -> new LinkedHashMap<>()).merge(attempt, 1L, Long::sum);
        }
    }

    private final Consumer<String> out;
    private final Executor aSecondLater;
    private Interval current = new Interval();

    DenialLog(Consumer<String> out, Executor aSecondLater) {
        this.out = out;
        this.aSecondLater = aSecondLater;
    }

    synchronized void add(String principal, String host, AclOperation operation, ResourceType type, String name) {
        if (current.lines == 0) {
            aSecondLater.execute(this::write);
        }
        current.add(new Caller(shortened(principal), host), new Attempt(operation, type, shortened(name)));
    }

    private synchronized Interval endInterval() {
        Interval ended = current;
        current = new Interval();
        return ended;
    }

    void write() {
        Interval ended = endInterval();
        ended.counts.forEach((caller, attempts) -> attempts.forEach((attempt, count) -> out.accept(
                "Principal = %s is Denied Operation = %s from host = %s on resource = %s:LITERAL:%s with count = %s"
                        .formatted(
                                printable(caller.principal),
                                AclNames.of(attempt.operation),
                                caller.host,
                                AclNames.of(attempt.type),
                                printable(attempt.name),
                                count))));
        if (ended.unlisted > 0) {
            out.accept(ended.unlisted + " more denials in the same second are not listed");
        }
    }

    private static String shortened(String name) {
        return name.length() <= MAX_NAME_LENGTH ? name : name.substring(0, MAX_NAME_LENGTH) + "...";
    }

    /** Line breaks, terminal escapes and changes of direction become question marks, whatever the log's layout. */
    private static String printable(String name) {
        return name.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }
}
