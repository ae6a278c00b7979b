package dev.odradek.tests.interop;

import dev.odradek.tests.harness.ClientProgram;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@link GroupReader} or kcat, and what its output says about the partitions that it had and the records it read. */
final class Participant implements AutoCloseable {
    /** The time from when a member gained a partition until it yielded it or died. */
    record Tenure(int partition, Instant from, Instant until) {}

    private static final int SESSION_TIMEOUT_MS = 6_000;
    private static final Pattern KCAT_PARTITION = Pattern.compile("\\[(\\d+)]");

    private final List<String> groups;
    private final RunningProgram process;
    private boolean ended;
    private Instant killedAt = Instant.MAX;

    private Participant(List<String> groups, Program program) {
        this.groups = groups;
        this.process = program.start();
    }

    static Participant java(Implementation client, String bootstrap, String topic, List<String> groups) {
        return new Participant(
                groups,
                ClientProgram.of(client, GroupReader.class, "-Xmx128M", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                        .args(bootstrap, topic, SESSION_TIMEOUT_MS, groups));
    }

    static Participant kcat(String bootstrap, String topic, String group, String strategy) {
        return new Participant(
                List.of(group),
                new Program("kcat", "kcat", "-b", bootstrap, "-G", group, "-u", "-E", "-f", group + " read %p %o\\n")
                        .args("-X", "partition.assignment.strategy=" + strategy, "-X", "auto.offset.reset=earliest")
                        .args(
                                "-X",
                                "session.timeout.ms=" + SESSION_TIMEOUT_MS,
                                "-X",
                                "heartbeat.interval.ms=200",
                                topic));
    }

    boolean isIn(String group) {
        return groups.contains(group) && !ended;
    }

    Set<Integer> owned(String group) {
        Set<Integer> owned = new TreeSet<>();
        tenures(group).stream()
                .filter(tenure -> tenure.until.equals(Instant.MAX))
                .forEach(tenure -> owned.add(tenure.partition));
        lines().filter(line -> line.startsWith("% Group " + group + " rebalanced"))
                .forEach(line -> {
                    List<Integer> named = KCAT_PARTITION
                            .matcher(line)
                            .results()
                            .map(match -> Integer.valueOf(match.group(1)))
                            .toList();
                    if (line.contains("revoke")) {
                        named.forEach(owned::remove);
                    } else {
                        owned.addAll(named);
                    }
                });
        return owned;
    }

    /** None for kcat, which does not print the time of a rebalance. */
    List<Tenure> tenures(String group) {
        List<Tenure> tenures = new ArrayList<>();
        Map<Integer, Instant> since = new HashMap<>();
        for (String[] event :
                events(group).filter(event -> !event[1].equals("read")).toList()) {
            int partition = Integer.parseInt(event[2]);
            if (event[1].equals("gained")) {
                since.put(partition, Instant.parse(event[3]));
            } else if (since.containsKey(partition)) {
                tenures.add(new Tenure(partition, since.remove(partition), Instant.parse(event[3])));
            }
        }
        since.forEach((partition, from) -> tenures.add(new Tenure(partition, from, killedAt)));
        return tenures;
    }

    /** Each as {@code PARTITION@OFFSET}. */
    Stream<String> recordsRead(String group) {
        return events(group).filter(event -> event[1].equals("read")).map(event -> event[2] + "@" + event[3]);
    }

    private Stream<String[]> events(String group) {
        return lines().map(line -> line.split(" ")).filter(words -> words.length == 4 && words[0].equals(group));
    }

    private Stream<String> lines() {
        return process.output().lines();
    }

    /** For a {@link GroupReader}. */
    void leave() throws IOException {
        ended = true;
        process.stdin().close();
        process.awaitExit().assertSucceeded();
    }

    /** kill -9. */
    @Override
    public void close() {
        ended = true;
        process.close();
        killedAt = Instant.now();
    }
}
