package dev.odradek.tools.groups;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ConsumerGroupListing;
import dev.odradek.clients.admin.ListConsumerGroupsOptions;
import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.config.ValueType;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Table;
import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** What {@code --list} prints. */
public record GroupList(Admin admin, PrintWriter out, JsonOption json) {
    record Listed(String group, String type, String state) {
        static Listed of(ConsumerGroupListing listing) {
            return new Listed(
                    listing.groupId(),
                    listing.type().orElse(GroupType.UNKNOWN).toString(),
                    listing.state().orElse(ConsumerGroupState.UNKNOWN).toString());
        }
    }

    /** A filter that is null has no column, and one that is empty lets all groups pass. */
    public void print(@Nullable String states, @Nullable String types) throws ExecutionException, InterruptedException {
        ListConsumerGroupsOptions options = new ListConsumerGroupsOptions()
                .inStates(choices("--state", states, ConsumerGroupState.UNKNOWN))
                .withTypes(choices("--type", types, GroupType.UNKNOWN));
        List<Listed> groups = admin.listConsumerGroups(options).all().get().stream()
                .map(Listed::of)
                .toList();
        if (json.isSet()) {
            json.print(out, groups);
            return;
        }
        if (states == null && types == null) {
            groups.forEach(group -> out.println(group.group));
            return;
        }
        Table table = new Table().column("GROUP", 25);
        if (types != null) {
            table.column("TYPE", 20);
        }
        if (states != null) {
            table.column("STATE", 20);
        }
        for (Listed group : groups) {
            List<Object> row = new ArrayList<>(List.of(group.group));
            if (types != null) {
                row.add(group.type);
            }
            if (states != null) {
                row.add(group.state);
            }
            table.add(row);
        }
        table.print(out);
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
