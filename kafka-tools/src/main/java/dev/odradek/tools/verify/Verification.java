package dev.odradek.tools.verify;

import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Reads all replicas of a few partitions at a time, has them compared, and reports. */
public final class Verification {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss,SSS");

    /** How much one broker is asked for at a time, which bounds the memory whatever the number of partitions. */
    private static final int ROUND_BYTES = 16 << 20;

    /** The pause when no partition has anything new, and the time between reports. */
    public record Pace(long idleMs, long reportIntervalMs) {}

    private final PartitionChecks checks;
    private final ReplicaReader reader;
    private final Pace pace;
    private final Consumer<String> print;
    private final Consumer<String> warn;
    private final Set<Integer> warnedOf = new HashSet<>();
    private Deadline nextReport;
    private int sweeps;

    public Verification(
            PartitionChecks checks, ReplicaReader reader, Pace pace, Consumer<String> print, Consumer<String> warn) {
        this.checks = checks;
        this.reader = reader;
        this.pace = pace;
        this.print = print;
        this.warn = warn;
        this.nextReport = Deadline.after(pace.reportIntervalMs);
    }

    /** Runs until the thread or the process is stopped. */
    public void follow() throws InterruptedException {
        report("verification process is started");
        while (true) {
            sweepOrRest();
            if (reportLagIfDue()) {
                try {
                    checks.refresh();
                } catch (ExecutionException e) {
                    warn.accept("Cannot look up the topics: " + Tool.describe(e));
                }
            }
        }
    }

    /** Ends when all checks have, or none has advanced for {@code patienceMs}. Throws unless all replicas matched. */
    public void passOnce(long patienceMs) throws InterruptedException {
        report("verification process is started");
        Deadline giveUp = Deadline.after(patienceMs);
        for (boolean stuck = false; !stuck && checks.all().stream().anyMatch(PartitionCheck::isOpen); ) {
            if (sweepOrRest()) {
                giveUp = Deadline.after(patienceMs);
            } else {
                stuck = giveUp.hasPassed();
            }
            reportLagIfDue();
        }
        List<String> shortfalls = checks.all().stream()
                .flatMap(check -> check.shortfall().stream())
                .toList();
        shortfalls.forEach(this::report);
        long mismatched =
                checks.all().stream().filter(PartitionCheck::isMismatched).count();
        int count = checks.all().size();
        if (mismatched > 0 || !shortfalls.isEmpty()) {
            throw new ToolException("Of " + count + " partitions, " + mismatched + " have replicas that differ and "
                    + shortfalls.size() + " could not be verified.");
        }
        report("all replicas match among " + count + " partitions");
    }

    /** Returns whether any check advanced. */
    private boolean sweepOrRest() throws InterruptedException {
        List<PartitionCheck> open = new ArrayList<>(checks.all());
        open.removeIf(check -> !check.isOpen());
        // Each gets its turn at the head of a request, the only place where a batch of any size is served.
        Collections.rotate(open, sweeps++);
        int perRound = Math.max(1, ROUND_BYTES / reader.fetchBytes());
        Set<Integer> unreachable = new HashSet<>();
        boolean advanced = false;
        for (int i = 0; i < open.size(); i += perRound) {
            advanced |= round(open.subList(i, Math.min(open.size(), i + perRound)), unreachable);
        }
        warnedOf.retainAll(unreachable);
        if (!advanced) {
            Thread.sleep(pace.idleMs);
        }
        return advanced;
    }

    private boolean round(List<PartitionCheck> some, Set<Integer> unreachable) throws InterruptedException {
        Map<Node, Map<TopicPartition, Long>> wanted = new LinkedHashMap<>();
        for (PartitionCheck check : some) {
            check.liveReplicas()
                    .forEach(broker -> wanted.computeIfAbsent(broker, first -> new LinkedHashMap<>())
                            .put(check.id, check.offset()));
        }
        wanted.keySet().removeIf(broker -> unreachable.contains(broker.id()));
        List<Map<TopicPartition, Stretch>> answers = readAll(wanted, unreachable);
        boolean advanced = false;
        for (PartitionCheck check : some) {
            long before = check.offset();
            check.onFetched(answers.stream()
                            .map(answer -> answer.get(check.id))
                            .filter(Objects::nonNull)
                            .toList())
                    .ifPresent(this::report);
            advanced |= check.offset() > before;
        }
        return advanced;
    }

    private List<Map<TopicPartition, Stretch>> readAll(
            Map<Node, Map<TopicPartition, Long>> wanted, Set<Integer> unreachable) throws InterruptedException {
        Map<Integer, CompletableFuture<Map<TopicPartition, Stretch>>> reads = new LinkedHashMap<>();
        wanted.forEach((broker, offsets) -> reads.put(broker.id(), reader.read(broker, offsets)));
        List<Map<TopicPartition, Stretch>> answers = new ArrayList<>();
        for (var read : reads.entrySet()) {
            try {
                answers.add(read.getValue().get());
            } catch (ExecutionException e) {
                unreachable.add(read.getKey());
                if (warnedOf.add(read.getKey())) {
                    warn.accept("Cannot read from broker " + read.getKey() + ": " + Tool.describe(e));
                }
            }
        }
        return answers;
    }

    private boolean reportLagIfDue() {
        if (!nextReport.hasPassed()) {
            return false;
        }
        nextReport = Deadline.after(pace.reportIntervalMs);
        checks.all().stream()
                .max(Comparator.comparingLong(PartitionCheck::lag))
                .ifPresent(worst -> report("max lag is " + worst.lag() + " for partition " + worst.id + " at offset "
                        + worst.offset() + " among " + checks.all().size() + " partitions"));
        return true;
    }

    private void report(String line) {
        print.accept(TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + ": " + line);
    }
}
