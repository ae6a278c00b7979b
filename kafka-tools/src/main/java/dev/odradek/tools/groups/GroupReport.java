package dev.odradek.tools.groups;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ConsumerGroupDescription;
import dev.odradek.clients.admin.ConsumerGroupListing;
import dev.odradek.clients.admin.ListConsumerGroupsOptions;
import dev.odradek.clients.admin.MemberDescription;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.config.ValueType;
import dev.odradek.tools.cli.Table;
import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of {@code --list} and {@code --describe}. */
public final class GroupReport {
    private static final int WIDTH = 15;
    private static final int WIDE = 25;

    private final Admin admin;
    private final PrintWriter out;

    public GroupReport(Admin admin, PrintWriter out) {
        this.admin = admin;
        this.out = out;
    }

    /** A filter that is null has no column, and one that is empty lets all groups pass. */
    public void list(@Nullable String states, @Nullable String types) throws ExecutionException, InterruptedException {
        ListConsumerGroupsOptions options = new ListConsumerGroupsOptions()
                .inStates(choices("--state", states, ConsumerGroupState.UNKNOWN))
                .withTypes(choices("--type", types, GroupType.UNKNOWN));
        Collection<ConsumerGroupListing> groups =
                admin.listConsumerGroups(options).all().get();
        if (states == null && types == null) {
            groups.forEach(group -> out.println(group.groupId()));
            return;
        }
        Table table = new Table().column("GROUP", WIDE);
        if (types != null) {
            table.column("TYPE", 20);
        }
        if (states != null) {
            table.column("STATE", 20);
        }
        for (ConsumerGroupListing group : groups) {
            List<Object> row = new ArrayList<>(List.of(group.groupId()));
            if (types != null) {
                row.add(group.type().orElse(GroupType.UNKNOWN));
            }
            if (states != null) {
                row.add(group.state().orElse(ConsumerGroupState.UNKNOWN));
            }
            table.add(row);
        }
        table.print(out);
    }

    public void offsets(ConsumerGroupDescription group) throws ExecutionException, InterruptedException {
        Partitions partitions = new Partitions(admin);
        Map<TopicPartition, Long> committed = partitions.committed(group.groupId());
        Map<TopicPartition, List<String>> readers = new TreeMap<>(Partitions.ORDER);
        committed.keySet().forEach(partition -> readers.put(partition, Collections.nCopies(3, Table.MISSING)));
        for (MemberDescription member : group.members()) {
            member.assignment()
                    .topicPartitions()
                    .forEach(partition ->
                            readers.put(partition, List.of(member.consumerId(), member.host(), member.clientId())));
        }
        if (readers.isEmpty()) {
            return;
        }
        Map<TopicPartition, Boolean> led = partitions.led(Partitions.topicsOf(readers.keySet()));
        Map<TopicPartition, Long> ends = partitions.offsets(
                readers.keySet().stream()
                        .filter(partition -> led.getOrDefault(partition, false))
                        .toList(),
                OffsetSpec.latest());

        Table table = new Table()
                .column("GROUP", WIDTH)
                .column("TOPIC", WIDTH)
                .column("PARTITION", 10)
                .column("CURRENT-OFFSET", WIDTH)
                .column("LOG-END-OFFSET", WIDTH)
                .column("LAG", WIDTH)
                .column("CONSUMER-ID", WIDTH)
                .column("HOST", WIDTH)
                .column("CLIENT-ID", 0);
        readers.forEach((partition, reader) -> {
            Long current = committed.get(partition);
            Long end = ends.get(partition);
            List<Object> row = new ArrayList<>(List.of(group.groupId(), partition.topic(), partition.partition()));
            row.add(current == null ? Table.MISSING : current);
            row.add(end == null ? Table.MISSING : end);
            row.add(current == null || end == null ? Table.MISSING : end - current);
            row.addAll(reader);
            table.add(row);
        });
        print(table);
    }

    public void members(ConsumerGroupDescription group, boolean verbose) {
        boolean anyStatic = group.members().stream()
                .anyMatch(member -> member.groupInstanceId().isPresent());
        Table table = new Table().column("GROUP", WIDTH).column("CONSUMER-ID", WIDTH);
        if (anyStatic) {
            table.column("GROUP-INSTANCE-ID", 17);
        }
        table.column("HOST", WIDTH)
                .column("CLIENT-ID", WIDTH)
                .column("#PARTITIONS", WIDTH)
                .column(verbose ? "ASSIGNMENT" : "", 0);
        for (MemberDescription member : group.members()) {
            Set<TopicPartition> assigned = member.assignment().topicPartitions();
            List<Object> row = new ArrayList<>(List.of(group.groupId(), member.consumerId()));
            if (anyStatic) {
                row.add(member.groupInstanceId().orElse(""));
            }
            row.addAll(List.of(member.host(), member.clientId(), assigned.size(), verbose ? summary(assigned) : ""));
            table.add(row);
        }
        print(table);
    }

    public void state(ConsumerGroupDescription group) {
        Node node = group.coordinator();
        Table table = new Table()
                .column("GROUP", WIDE)
                .column("COORDINATOR (ID)", WIDE)
                .column("ASSIGNMENT-STRATEGY", 20)
                .column("STATE", WIDTH)
                .column("#MEMBERS", 0);
        table.add(List.of(
                group.groupId(),
                node.host() + ":" + node.port() + "  (" + node.id() + ")",
                group.partitionAssignor(),
                group.state(),
                group.members().size()));
        print(table);
    }

    private void print(Table table) {
        out.println();
        table.print(out);
    }

    /** Topics are named only if there are several. */
    private static String summary(Set<TopicPartition> assigned) {
        Map<String, List<String>> byTopic = new TreeMap<>();
        assigned.stream()
                .sorted(Partitions.ORDER)
                .forEach(id -> byTopic.computeIfAbsent(id.topic(), topic -> new ArrayList<>())
                        .add(String.valueOf(id.partition())));
        return assigned.isEmpty()
                ? Table.MISSING
                : byTopic.entrySet().stream()
                        .map(topic -> (byTopic.size() > 1 ? topic.getKey() : "") + "("
                                + String.join(",", topic.getValue()) + ")")
                        .collect(Collectors.joining(", "));
    }

    private static <E extends Enum<E>> Set<E> choices(String option, @Nullable String typed, E unknown) {
        List<E> valid = Arrays.stream(unknown.getDeclaringClass().getEnumConstants())
                .filter(value -> !value.equals(unknown))
                .toList();
        Set<E> chosen = new HashSet<>();
        for (String name : ValueType.readList(Objects.requireNonNullElse(typed, ""))) {
            chosen.add(valid.stream()
                    .filter(value -> value.toString().equalsIgnoreCase(name))
                    .findAny()
                    .orElseThrow(
                            () -> new ToolException(option + " takes some of " + valid + ", not '" + name + "'.")));
        }
        return chosen;
    }
}
