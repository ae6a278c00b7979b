package dev.odradek.tools.balance;

import static dev.odradek.tools.reassign.Wording.counted;
import static dev.odradek.tools.reassign.Wording.joined;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.Table;
import dev.odradek.tools.reassign.PartitionState;
import dev.odradek.tools.reassign.Throttle;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows a plan: its first moves, each broker before and after, and what it costs. */
record PlanReport(Plan plan, PrintWriter out) {
    private static final int MOVES_SHOWN = 20;
    private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB", "PB");

    private record Load(int replicas, int leaders, long bytes) {
        static final Load NONE = new Load(0, 0, 0);

        Load plus(Load other) {
            return new Load(replicas + other.replicas, leaders + other.leaders, bytes + other.bytes);
        }
    }

    /** {@code throttle} is null if the run leaves it as it is. */
    void print(@Nullable Long throttle) {
        Map<TopicPartition, List<Integer>> awaited = plan.awaited();
        if (!awaited.isEmpty()) {
            printMoves(awaited);
        }
        printBrokers(awaited);
        printCost(awaited, throttle);
        printRackLoss(awaited);
    }

    static String size(long bytes) {
        if (bytes < 1000) {
            return bytes + " B";
        }
        int unit = Math.min(UNITS.size(), (int) Math.log10((double) bytes) / 3);
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), UNITS.get(unit - 1));
    }

    private void printMoves(Map<TopicPartition, List<Integer>> awaited) {
        Table table = new Table()
                .column("PARTITION", 10)
                .column("FROM", 8)
                .column("TO", 8)
                .column("COPIES", 0);
        awaited.entrySet().stream().limit(MOVES_SHOWN).forEach(move -> {
            PartitionState partition = plan.cluster().partition(move.getKey());
            int newcomers = partition.newcomersAmong(move.getValue()).size();
            table.add(List.of(
                    move.getKey(),
                    joined(partition.origin()),
                    joined(move.getValue()),
                    (newcomers == 0 ? Table.MISSING : size(newcomers * plan.sizeBytes(move.getKey())))
                            + (partition.moving() ? " (under way)" : "")));
        });
        table.print(out);
        if (awaited.size() > MOVES_SHOWN) {
            out.println("... and " + (awaited.size() - MOVES_SHOWN) + " more. --json prints all new moves.");
        }
        out.println();
    }

    private void printBrokers(Map<TopicPartition, List<Integer>> awaited) {
        Map<Integer, Load> before = new TreeMap<>();
        Map<Integer, Load> after = new HashMap<>();
        plan.cluster().brokers().keySet().forEach(id -> before.put(id, Load.NONE));
        plan.cluster().partitions().forEach((name, partition) -> {
            count(before, partition.origin(), plan.sizeBytes(name));
            count(after, awaited.getOrDefault(name, partition.origin()), plan.sizeBytes(name));
        });
        Table table = new Table()
                .column("BROKER", 9)
                .column("RACK", 6)
                .column("REPLICAS", 14)
                .column("LEADERS", 14)
                .column("SIZE", 0);
        before.forEach((id, from) -> {
            Load to = after.getOrDefault(id, Load.NONE);
            Node broker = plan.cluster().brokers().get(id);
            table.add(List.of(
                    broker == null ? id + " (down)" : id,
                    broker == null || broker.rack() == null ? Table.MISSING : broker.rack(),
                    from.replicas() + " -> " + to.replicas(),
                    from.leaders() + " -> " + to.leaders(),
                    size(from.bytes()) + " -> " + size(to.bytes())));
        });
        table.print(out);
        out.println();
    }

    private static void count(Map<Integer, Load> loads, List<Integer> replicas, long sizeBytes) {
        replicas.forEach(id -> loads.merge(id, new Load(1, id.equals(replicas.get(0)) ? 1 : 0, sizeBytes), Load::plus));
    }

    private void printCost(Map<TopicPartition, List<Integer>> awaited, @Nullable Long throttle) {
        List<Plan.Copy> copies = plan.copies();
        if (copies.isEmpty()) {
            out.println("No replica has to move.");
        } else {
            String pace = throttle == null
                    ? ""
                    : throttle == Throttle.NONE
                            ? ", unthrottled"
                            : ", at up to " + size(throttle) + "/s for each broker";
            out.println("To move: " + counted(copies.size(), "replica") + " with "
                    + size(copies.stream().mapToLong(Plan.Copy::sizeBytes).sum()) + pace + ".");
        }
        long elections = plan.cluster().partitions().entrySet().stream()
                .filter(it -> awaited.containsKey(it.getKey())
                        ? !awaited.get(it.getKey()).get(0).equals(it.getValue().leader())
                        : it.getValue().awaitsPreferredLeader())
                .count();
        if (elections > 0) {
            out.println("To elect: " + counted((int) elections, "preferred leader") + ".");
        }
    }

    /** Draining a rack's last broker can leave no other choice. */
    private void printRackLoss(Map<TopicPartition, List<Integer>> awaited) {
        int narrower = (int) awaited.entrySet().stream()
                .filter(it -> racks(it.getValue())
                        < racks(plan.cluster().partition(it.getKey()).origin()))
                .count();
        if (narrower > 0) {
            out.println("Too few racks remain: " + counted(narrower, "partition") + " will span fewer than before.");
        }
    }

    /** The rack of a broker that is down is not known, so it does not count. */
    private int racks(List<Integer> replicas) {
        return replicas.stream()
                .map(plan.cluster().brokers()::get)
                .filter(broker -> broker != null)
                .map(broker -> broker.rack() == null ? broker : broker.rack())
                .collect(Collectors.toSet())
                .size();
    }
}
