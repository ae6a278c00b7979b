package dev.odradek.tools.reassign;

import dev.odradek.config.ValueType;
import dev.odradek.tools.cli.ToolException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Broker ids as users type them. */
public final class BrokerIds {
    private BrokerIds() {}

    /** Reads the value of {@code option}, such as {@code 0,1,2}. */
    public static Set<Integer> parse(String option, String typed) {
        List<String> ids = ValueType.readList(typed);
        if (ids.isEmpty() || !ids.stream().allMatch(BrokerIds::isId)) {
            throw new ToolException(option + " takes broker ids, such as 0,1,2, but is '" + typed + "'.");
        }
        return ids.stream().map(Integer::valueOf).collect(Collectors.toCollection(TreeSet::new));
    }

    static boolean isId(String text) {
        return text.matches("\\d{1,10}") && Long.parseLong(text) <= Integer.MAX_VALUE;
    }
}
