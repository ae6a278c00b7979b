package dev.odradek.tools.groups;

import dev.odradek.common.TopicPartition;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.TopicPattern;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The partitions that the options of kafka-get-offsets pick. */
public final class PartitionFilter {
    /** A topic pattern, then perhaps a partition or a range that excludes its end. */
    private static final Pattern RULE = Pattern.compile("([^:]*)(?::\\s*(?:(\\d{1,9})|(\\d{0,9})-(\\d{0,9}))?)?");

    private record Rule(Pattern topics, Predicate<Integer> partitions) {}

    private final List<Rule> rules;

    private PartitionFilter(List<Rule> rules) {
        this.rules = rules;
    }

    /** Null stands for all. */
    public static PartitionFilter of(@Nullable String topics, @Nullable String partitions) {
        Predicate<Integer> numbers = partitions == null ? index -> true : Partitions.numbers(partitions)::contains;
        return new PartitionFilter(List.of(new Rule(topics(Objects.requireNonNullElse(topics, "")), numbers)));
    }

    /** Reads a list such as {@code orders:0,logs-.*:2-5,:7-}. */
    public static PartitionFilter parse(String typed) {
        return new PartitionFilter(Pattern.compile(",")
                .splitAsStream(typed)
                .map(PartitionFilter::rule)
                .toList());
    }

    public boolean mayPick(String topic) {
        return rules.stream().anyMatch(rule -> rule.topics.matcher(topic).matches());
    }

    public boolean picks(TopicPartition id) {
        return rules.stream()
                .anyMatch(rule -> rule.topics.matcher(id.topic()).matches() && rule.partitions.test(id.partition()));
    }

    /** A sentence about the first pattern that matches none of these topics but is near one, or nothing. */
    public String suggestion(Collection<String> topics) {
        return rules.stream()
                .filter(rule -> topics.stream().noneMatch(rule.topics.asMatchPredicate()))
                .map(rule -> Spelling.suggestion(rule.topics.pattern(), topics))
                .filter(sentence -> !sentence.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static Rule rule(String typed) {
        Matcher parts = RULE.matcher(typed.strip());
        if (!parts.matches()) {
            throw new ToolException("'" + typed + "' is not TOPIC, TOPIC:PARTITION or TOPIC:FROM-TO.");
        }
        boolean single = parts.group(2) != null;
        int from = bound(parts.group(single ? 2 : 3), 0);
        int to = single ? from + 1 : bound(parts.group(4), Integer.MAX_VALUE);
        return new Rule(topics(parts.group(1)), index -> index >= from && index < to);
    }

    private static int bound(@Nullable String digits, int otherwise) {
        return digits == null || digits.isEmpty() ? otherwise : Integer.parseInt(digits);
    }

    private static Pattern topics(String typed) {
        return TopicPattern.compile(typed.isEmpty() ? ".*" : typed);
    }
}
